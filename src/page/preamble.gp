dpi = 160.0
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
x_at(v) = v
y_at(v) = v
