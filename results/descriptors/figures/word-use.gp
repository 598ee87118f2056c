# To draw it again, run this in its folder: gnuplot word-use.gp
name = 'word-use'
width = 7  # inches
height = 8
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

set multiplot layout 4,1
set lmargin 10
set title "tree: descriptor.type=gabor — image 000001 uses 914 of 2197 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:2197]
set grid xtics
set ylabel "Descriptors"
set yrange [0:46.2]
set grid ytics
set ytics 20
set grid noxtics
plot data skip 1 using ($1 == 1 && $3 > 0 ? $2 : NaN):3 with impulses lw 1 lc rgb '#0072b2' pt 7
set title "tree: descriptor.type=sift — image 000001 uses 801 of 2108 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:2108]
set grid xtics
set ylabel "Descriptors"
set yrange [0:981.75]
set grid ytics
set ytics 300
set grid noxtics
plot data skip 1 using ($1 == 2 && $3 > 0 ? $2 : NaN):3 with impulses lw 1 lc rgb '#d55e00' pt 5
set title "l1/l2 by image: descriptor.type=gabor — image 000001 uses 150 of 256 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:256]
set grid xtics
set ylabel "Descriptors"
set yrange [0:2201.85]
set grid ytics
set ytics 600
set grid noxtics
plot data skip 1 using ($1 == 3 && $3 > 0 ? $2 : NaN):3 with impulses lw 1.5625 lc rgb '#009e73' pt 9
set title "l1/l2 by image: descriptor.type=sift — image 000001 uses 155 of 253 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:253]
set grid xtics
set ylabel "Descriptors"
set yrange [0:2117.85]
set grid ytics
set ytics 600
set grid noxtics
plot data skip 1 using ($1 == 4 && $3 > 0 ? $2 : NaN):3 with impulses lw 1.58103 lc rgb '#cc79a7' pt 13

unset multiplot
unset output
}
