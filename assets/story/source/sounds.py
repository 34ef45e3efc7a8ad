"""Synthesises the story's music and sounds as WAV files in the folder given."""

import math
import struct
import sys
import wave

RATE = 22050
# Each partial is (ratio to the fundamental, loudness, decay per second).
MUSIC_BOX = [(1, 1, 2.2), (2, 0.25, 4), (5.4, 0.08, 14)]
BELL = [(0.5, 0.5, 1.8), (1, 1, 2.4), (1.2, 0.6, 3), (1.5, 0.3, 3.5), (2, 0.5, 4.5), (2.7, 0.2, 7)]
REED = [(1, 1, 3), (2, 0.6, 3), (3, 0.4, 3.5), (4, 0.2, 4)]

# A bar is a bass note, a note to go above it, and three beats of tune, as MIDI numbers; 0 rests.
WALTZ = [
    (57, 64, 76, 0, 72), (53, 60, 69, 72, 77), (48, 64, 76, 0, 79), (55, 62, 74, 0, 0),
    (57, 64, 72, 76, 81), (50, 65, 77, 76, 74), (52, 59, 71, 0, 68), (52, 62, 71, 0, 0),
    (53, 60, 69, 72, 77), (48, 64, 79, 0, 76), (50, 65, 77, 74, 69), (57, 64, 72, 0, 0),
    (53, 62, 74, 77, 74), (52, 62, 71, 68, 71), (57, 64, 69, 0, 0), (45, 64, 0, 0, 0),
]


def write(name, seconds, notes):
    """Notes are (start, MIDI number, loudness, partials). Their tails wrap round, so music loops."""
    samples = [0.0] * int(seconds * RATE)
    for start, pitch, loudness, partials in notes:
        step = 2 * math.pi * 440 * 2 ** ((pitch - 69) / 12)
        for index in range(min(3 * RATE, len(samples))):
            time = index / RATE
            tone = sum(a * math.exp(-d * time) * math.sin(step * r * time) for r, a, d in partials)
            samples[(int(start * RATE) + index) % len(samples)] += loudness * min(1, time * 300) * tone
    gain = 18000 / max(map(abs, samples))
    with wave.open(f"{sys.argv[1]}/{name}.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", int(sample * gain)) for sample in samples))


BEAT = 0.55
notes = []
for bar, (bass, above, *tune) in enumerate(WALTZ):
    for beat, (low, high) in enumerate(zip((bass, above, above), tune)):
        start = (bar * 3 + beat) * BEAT
        notes.append((start, low, 0.25 if beat else 0.5, MUSIC_BOX))
        if high:
            notes.append((start, high, 0.8, MUSIC_BOX))
write("waltz", len(WALTZ) * 3 * BEAT, notes)
write("bell", 1.8, [(0, 64, 1, BELL)])
write("horn", 1.4, [(0, 50, 1, REED), (0, 57, 0.7, REED)])
