# To draw it again, run this in its folder: gnuplot heatmap.gp
name = 'heatmap'
width = 4.6  # inches
height = 2.85
face = 'Helvetica,10'
dpi = 160.0

data = name.'.csv'
set encoding utf8
do for [kind in 'svg pdf png'] {
reset
if (kind eq 'svg') { set terminal svg size 72*width,72*height font face \
    noenhanced background 'white' linewidth 0.7; set pointsize 0.7 }
if (kind eq 'pdf') { set terminal pdfcairo size width,height font face \
    noenhanced fontscale 0.75 linewidth 1.4; set pointsize 0.7 }
if (kind eq 'png') { set terminal pngcairo size dpi*width,dpi*height font face \
    noenhanced fontscale dpi/96 linewidth 0.7*dpi/72; set pointsize dpi/100 }
set output name.'.'.kind
set datafile separator comma
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.5 textcolor rgb 'black'
set grid noxtics noytics back lt 1 lc rgb '#e4e4e4'
unset key

set xlabel "coding.lambda"
set xrange [0.5:3.5]
set xtics scale 0 ("0.04" 1, "0.08" 2, "0.16" 3)
set ylabel "dictionary.gamma"
set yrange [3.5:0.5]
set ytics scale 0 ("0" 1, "0.0001" 2, "0.0003" 3)
set cblabel "Val mAP" offset 1
set cbrange [0.3096211996:0.383066146]
set palette defined (0 '#fbfcf2', 1 '#bfe3c8', 2 '#58aed2')
set border 0
plot data skip 1 using 1:2:(0.49):(0.48):3 with boxxyerror fill solid noborder lc palette, \
    data skip 1 using 1:2:(sprintf('%.4f', $3)) with labels

unset multiplot
unset output
}
