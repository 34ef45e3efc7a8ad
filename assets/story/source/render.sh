#!/bin/sh
# Rebuilds the story's pictures, music and sounds from this folder.
# Needs rsvg-convert, ImageMagick, pngquant, python3 and oggenc.
set -eu
cd "$(dirname "$0")"

for name in title platform morning clockroom lake viaduct; do
    rsvg-convert "$name.svg" | convert png:- -quality 86 "../pictures/$name.jpg"
done
for name in odile odile_smiling pim pim_worried; do
    rsvg-convert "$name.svg" | pngquant --strip - >"../pictures/$name.png"
done

waves=$(mktemp -d)
trap 'rm -r "$waves"' EXIT
python3 sounds.py "$waves"
oggenc -Q -q 1 -s 1 -o ../music/waltz.ogg "$waves/waltz.wav"
for name in bell horn; do
    oggenc -Q -q 1 -s 1 -o "../sounds/$name.ogg" "$waves/$name.wav"
done
