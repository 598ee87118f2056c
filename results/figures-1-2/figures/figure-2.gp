# To draw it again, run this in its folder: gnuplot figure-2.gp
name = 'figure-2'
width = 7  # inches
height = 5.24167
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

set xlabel "Non-zeros per image"
set xrange [26.5906151:2386.7667]
set grid xtics
set logscale x
x_at(v) = v <= 0 ? 14.40121309 : v
set xtics ('' 2.65906151, '50' 50, '100' 100, '200' 200, '500' 500, '1000' 1000, '2000' 2000, '5000' 5000)
set ylabel "Test mAP"
set yrange [*:*]
set grid ytics
y_at(v) = v
set rmargin 2.5
set lmargin at screen 0.694 / width
set ylabel offset (kind eq 'svg' ? 2.8 : 1.2)
set key Left reverse samplen 1 spacing (kind eq 'svg' ? 0.85 : 1.1) \
    width 13.94 / (kind eq 'svg' ? 0.73 : 0.58) - 29
set key at screen 0.5, character 0.2 center bottom vertical maxrows 3
set bmargin at screen 1.111 / height
set errorbars 0.6
of(line) = $1 == line ? x_at($2) : NaN
plot \
    data skip 1 using (of(1)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#0072b2' pt 7 lw 0.6 notitle, \
    data skip 1 using (of(2)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#d55e00' pt 5 lw 0.6 notitle, \
    data skip 1 using (of(3)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#009e73' pt 9 lw 0.6 notitle, \
    data skip 1 using (of(4)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#cc79a7' pt 13 lw 0.6 notitle, \
    data skip 1 using (of(5)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#e69f00' pt 11 lw 0.6 notitle, \
    data skip 1 using (of(6)):(y_at($3)):(y_at($4)):(y_at($5)) with yerrorbars lc rgb '#333333' pt 6 lw 0.6 notitle, \
    data skip 1 using (of(1)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#0072b2' pt 7 lw 2.5 notitle, \
    data skip 1 using (of(2)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#d55e00' pt 5 lw 2.5 notitle, \
    data skip 1 using (of(3)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#009e73' pt 9 lw 2.5 notitle, \
    data skip 1 using (of(4)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#cc79a7' pt 13 lw 2.5 notitle, \
    data skip 1 using (of(5)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#e69f00' pt 11 lw 2.5 notitle, \
    data skip 1 using (of(6)):(y_at($3)):(y_at($3-$6)):(y_at($3+$6)) with yerrorbars lc rgb '#333333' pt 6 lw 2.5 notitle, \
    data skip 1 using (of(1)):(y_at($3)) with linespoints lw 2 lc rgb '#0072b2' pt 7 title "tree", \
    data skip 1 using (of(2)):(y_at($3)) with linespoints lw 2 lc rgb '#d55e00' pt 5 title "l1, lambda varied", \
    data skip 1 using (of(3)):(y_at($3)) with linespoints lw 2 lc rgb '#009e73' pt 9 title "l1/l2 by image, lambda varied", \
    data skip 1 using (of(4)):(y_at($3)) with linespoints lw 2 lc rgb '#cc79a7' pt 13 title "l1/l2 by image, gamma varied", \
    data skip 1 using (of(5)):(y_at($3)) with linespoints lw 2 lc rgb '#e69f00' pt 11 title "l1/l2 by class, lambda varied", \
    data skip 1 using (of(6)):(y_at($3)) with linespoints lw 2 lc rgb '#333333' pt 6 title "l1/l2 by class, both varied"

unset multiplot
unset output
}
