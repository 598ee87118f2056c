#!/usr/bin/env bash
# Makefile.data on small local files, with spaces in every path.
set -euo pipefail

source_dir=$(realpath "$(dirname "$0")/..")
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
mkdir -p "$top/my files/gsc copy/scripts"
cd "$top/my files"
cp "$source_dir/Makefile.data" "gsc copy"
cp -r "$source_dir/scripts/data" "gsc copy/scripts"

trainval_tar=VOCtrainval_06-Nov-2007.tar test_tar=VOCtest_06-Nov-2007.tar
voc="my data/VOCdevkit/VOC2007" fashion="my data/fashion-mnist" downloads="my data/downloads"

expect() {
    "$@" || {
        echo "line ${BASH_LINENO[0]}: failed: $*" >&2
        cat log >&2
        exit 1
    }
}

checksum() {
    sha256sum <"$1" | cut -c 1-64
}

lay_out() {
    make -f "gsc copy/Makefile.data" "DATA=my data" "VOC_MIRROR=file://$PWD/a mirror/" \
        "VOC_TRAINVAL_SHA256=$trainval_sum" "VOC_TEST_SHA256=$test_sum" \
        "FASHION_SOURCE=idx files" FASHION_TRAIN=3 FASHION_VAL=2 FASHION_TEST=2 "$@" >log 2>&1
}

# refuses WORDS TARGET...: it fails, says WORDS, and leaves no part of a data set.
refuses() {
    ! lay_out "${@:2}" && grep -qF "$1" log &&
        [[ ! -e $voc && ! -e $fashion && ! -e "my data/.unfinished" ]]
}

lays_out_voc() {
    lay_out voc2007 "$@" && diff -r whole/VOCdevkit/VOC2007 "$voc" && [[ ! -e "my data/.unfinished" ]]
}

make_tars() {
    local root=VOCdevkit/VOC2007 split
    mkdir -p "whole/$root/ImageSets/Main" "whole/$root/JPEGImages" tars
    for split in train val test; do
        echo "$split" >"whole/$root/ImageSets/Main/$split.txt"
        seq 5000 >"whole/$root/JPEGImages/$split.jpg"
    done
    tar -C whole --exclude 'test.*' -cf "tars/$trainval_tar" VOCdevkit
    tar -C whole --exclude 'train.*' --exclude 'val.*' -cf "tars/$test_tar" VOCdevkit
    trainval_sum=$(checksum "tars/$trainval_tar") test_sum=$(checksum "tars/$test_tar")
}

# make_idx NAME LABEL...: image number i holds the text of `seq i 1000`.
make_idx() {
    local name=$1 label i=0
    shift
    head -c 8 /dev/zero >labels
    head -c 16 /dev/zero >images
    for label; do
        printf '%b' "\\x0$label" >>labels
        pixels $((i++)) >>images
    done
    gzip <labels >"idx files/$name-labels-idx1-ubyte.gz"
    gzip <images >"idx files/$name-images-idx3-ubyte.gz"
}

pixels() {
    local text
    text=$(seq "$1" 1000)
    printf %s "${text:0:784}"
}

start_afresh() {
    rm -rf "my data" "a mirror"
    cp -r tars "a mirror"
    mkdir -p "$downloads"
}

make_tars

# A download, and a second run that needs neither the mirror nor the tars.
start_afresh
expect lays_out_voc
rm -r "a mirror" "$downloads"
expect lays_out_voc

# Resuming. The mirror's first bytes are spoilt, so a download from the start would be refused.
start_afresh
head -c 1000 "tars/$test_tar" >"$downloads/$test_tar.part"
printf spoilt | dd of="a mirror/$test_tar" conv=notrunc status=none
expect lays_out_voc

# A download that was whole when it was stopped, and the folder of a killed unpacking.
start_afresh
mv "a mirror/$test_tar" "$downloads/$test_tar.part"
mkdir -p "my data/.unfinished/VOCdevkit/VOC2007/stale"
expect lays_out_voc

# A mirror without the file keeps what was fetched.
start_afresh
head -c 1000 "tars/$test_tar" >"$downloads/$test_tar.part"
rm "a mirror/$test_tar"
expect refuses "Cannot download" voc2007
expect test -s "$downloads/$test_tar.part" -a -s "$downloads/$trainval_tar"

# A wrong download is dropped, and so does not spoil the next.
start_afresh
echo wrong >"a mirror/$test_tar"
expect refuses "$test_tar did not give the SHA-256" voc2007
cp "tars/$test_tar" "a mirror"
expect lays_out_voc

# Tars on disk need no mirror, and a damaged one is named and kept.
start_afresh
mv "a mirror" "my tars"
expect lays_out_voc "VOC_TARS=my tars"
rm -r "my data"
truncate --size 12000 "my tars/$test_tar"
expect refuses "my tars/$test_tar is damaged" voc2007 "VOC_TARS=my tars"
expect test -s "my tars/$test_tar"

# Unpacking fails halfway.
expect refuses "tar:" voc2007 "VOC_TARS=my tars" "VOC_TEST_SHA256=$(checksum "my tars/$test_tar")"

# Half of VOC2007, unpacked by hand, is neither taken for the whole nor replaced.
tar -C "my data" -xf "tars/$trainval_tar"
expect eval '! lay_out voc2007'
expect grep -q "no test split" log
expect test -f "$voc/JPEGImages/train.jpg"

start_afresh
expect refuses "dataset-fashion-mnist" fashion-mnist
mkdir "idx files"
make_idx train 9 0 0 1 9
make_idx t10k 8 1
expect refuses "fewer images" fashion-mnist FASHION_TEST=3
expect refuses "FASHION_VAL is 'many'" fashion-mnist FASHION_VAL=many
expect lay_out fashion-mnist
lists=$fashion/ImageSets/Main
expect diff "$lists/val.txt" <(printf '%s\n' train_00003 train_00004)
expect diff "$lists/t-shirt_train.txt" <(printf 'train_0000%s\n' '0 -1' '1  1' '2  1')
expect diff "$lists/ankle-boot_val.txt" <(printf 'train_0000%s\n' '3 -1' '4  1')
expect diff "$lists/bag_test.txt" <(printf 't10k_0000%s\n' '0  1' '1 -1')
expect test "$(find "$fashion" -type f | wc -l)" = $((7 + 3 * 11))
expect cmp <(pngtopnm "$fashion/JPEGImages/train_00004.png") <(printf 'P5\n28 28\n255\n' && pixels 4)
