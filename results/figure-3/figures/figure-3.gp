# To draw it again, run this in its folder: gnuplot figure-3.gp
name = 'figure-3'
width = 7  # inches
height = 4
face = 'Helvetica,10'
dpi = 160.0
ink = 1  # scales lines and symbols

data = name.'.csv'
set encoding utf8
do for [kind in 'svg pdf png'] {
reset
if (kind eq 'svg') { set terminal svg size 72*width,72*height font face \
    noenhanced background 'white' linewidth 0.7*ink; set pointsize 0.7*ink }
if (kind eq 'pdf') { set terminal pdfcairo size width,height font face \
    noenhanced fontscale 0.75 linewidth 1.4*ink; set pointsize 0.7*ink }
if (kind eq 'png') { set terminal pngcairo size dpi*width,dpi*height font face \
    noenhanced fontscale dpi/96 linewidth 0.7*ink*dpi/72; set pointsize ink*dpi/100 }
set output name.'.'.kind
set datafile separator comma
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.5 textcolor rgb 'black'
set xtics offset 0,0.3
set ytics offset 0.5
set xlabel offset 0,0.7
set ylabel offset 1.2
set grid noxtics noytics back lt 1 lc rgb '#e4e4e4'
unset key

set multiplot layout 2,1
set lmargin 10
set title "l1 — image 000001 uses 1025 of 1202 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:1210]
set grid xtics
set ylabel "Descriptors"
set yrange [0:2184]
set grid ytics
set ytics 600
set grid noxtics
plot data skip 1 using ($1 == 1 && $3 > 0 ? $2 : NaN):3 with impulses lw 1 lc rgb '#0072b2' pt 7
set title "l1/l2 — image 000001 uses 269 of 1210 words" offset 0,-0.5
set xlabel "Word"
set xrange [-1:1210]
set grid xtics
set ylabel "Descriptors"
set yrange [0:2184]
set grid ytics
set ytics 600
set grid noxtics
plot data skip 1 using ($1 == 2 && $3 > 0 ? $2 : NaN):3 with impulses lw 1 lc rgb '#d55e00' pt 5

unset multiplot
unset output
}
