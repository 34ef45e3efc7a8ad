//! Pictures with 16 bits a channel.

use bevy::{prelude::*, render::render_resource::TextureFormat};

/// Makes a 16-bit picture an 8-bit one, and leaves any other alone.
///
/// No 16-bit texture format is sRGB, so Bevy loads colour as linear, which washes it out, and grey
/// as integers, which the stage's shader cannot read.
pub(super) fn reduce_to_8_bits(images: &mut Assets<Image>, picture: &Handle<Image>) {
    let Some(mut image) = images.get_mut(picture) else {
        return;
    };
    let (channels, to_rgba): (usize, fn(&[u8]) -> [u8; 4]) = match image.texture_descriptor.format {
        TextureFormat::R16Uint => (1, |grey| [grey[0], grey[0], grey[0], u8::MAX]),
        TextureFormat::Rg16Uint => (2, |grey| [grey[0], grey[0], grey[0], grey[1]]),
        TextureFormat::Rgba16Unorm => (4, |rgba| [rgba[0], rgba[1], rgba[2], rgba[3]]),
        _ => return,
    };
    let Some(data) = &image.data else {
        return;
    };
    let (samples, _) = data.as_chunks();
    let samples: Vec<u8> = samples
        .iter()
        .map(|&sample| (u16::from_ne_bytes(sample) >> 8) as u8)
        .collect();
    image.data = Some(samples.chunks_exact(channels).flat_map(to_rgba).collect());
    image.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
}
