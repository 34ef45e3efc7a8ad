#!/bin/sh
# Rebuilds the game's pictures. Needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")"

for name in waiting_room luggage; do
    rsvg-convert "$name.svg" | convert png:- -quality 86 "../$name.jpg"
done
