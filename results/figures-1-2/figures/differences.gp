# To draw it again, run this in its folder: gnuplot differences.gp
name = 'differences'
width = 9.21083  # inches
height = 7.19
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

set xlabel "Test mAP less that of the best point"
set xrange [*:*]
set grid xtics
set yrange [29.5:0.5]
unset ytics
set lmargin 48.9
set ylabel ""
set ylabel offset -46.9
set label "tree: branching=6" at graph 0, first 1 right offset -0.8
set label "tree: branching=7" at graph 0, first 2 right offset -0.8
set label "tree: branching=8" at graph 0, first 3 right offset -0.8
set label "tree: branching=9" at graph 0, first 4 right offset -0.8
set label "tree: branching=10" at graph 0, first 5 right offset -0.8
set label "tree: branching=11" at graph 0, first 6 right offset -0.8
set label "tree: branching=12" at graph 0, first 7 right offset -0.8
set label "tree: branching=13" at graph 0, first 8 right offset -0.8
set label "l1, lambda varied: lambda=0.235" at graph 0, first 9 right offset -0.8
set label "l1, lambda varied: lambda=0.35" at graph 0, first 10 right offset -0.8
set label "l1, lambda varied: lambda=0.45" at graph 0, first 11 right offset -0.8
set label "l1, lambda varied: lambda=0.6" at graph 0, first 12 right offset -0.8
set label "l1, lambda varied: lambda=0.75" at graph 0, first 13 right offset -0.8
set label "l1, lambda varied: lambda=0.95" at graph 0, first 14 right offset -0.8
set label "l1/l2 by image, lambda varied: lambda=0.03" at graph 0, first 15 right offset -0.8
set label "l1/l2 by image, lambda varied: lambda=0.05" at graph 0, first 16 right offset -0.8
set label "l1/l2 by image, lambda varied: lambda=0.1" at graph 0, first 17 right offset -0.8
set label "l1/l2 by image, lambda varied: lambda=0.15" at graph 0, first 18 right offset -0.8
set label "l1/l2 by image, gamma varied: gamma=3.5e-05" at graph 0, first 19 right offset -0.8
set label "l1/l2 by image, gamma varied: gamma=6e-05" at graph 0, first 20 right offset -0.8
set label "l1/l2 by image, gamma varied: gamma=0.0001" at graph 0, first 21 right offset -0.8
set label "l1/l2 by image, gamma varied: gamma=0.00016" at graph 0, first 22 right offset -0.8
set label "l1/l2 by image, gamma varied: gamma=0.00023" at graph 0, first 23 right offset -0.8
set label "l1/l2 by class, lambda varied: lambda=0.02" at graph 0, first 24 right offset -0.8
set label "l1/l2 by class, lambda varied: lambda=0.04" at graph 0, first 25 right offset -0.8
set label "l1/l2 by class, lambda varied: lambda=0.06" at graph 0, first 26 right offset -0.8
set label "l1/l2 by class, both varied: lambda=0.06 gamma=2e-05" at graph 0, first 27 right offset -0.8
set label "l1/l2 by class, both varied: lambda=0.05 gamma=5e-05" at graph 0, first 28 right offset -0.8
set label "l1/l2 by class, both varied: lambda=0.04 gamma=0.00012" at graph 0, first 29 right offset -0.8
set yzeroaxis lt 1 lc rgb 'black'
set errorbars 0.6
plot data skip 1 using 2:1 with points pt 7 lc rgb '#999999', \
    data skip 1 using 2:1:3:4:($3 > 0 || $4 < 0 ? 0x0072b2 : 0x999999) \
    with xerrorbars lw 1.6 pt 7 lc rgb variable, \
    data skip 1 using (0):1 with dots lc rgb 'black'

unset multiplot
unset output
}
