//! Eight-bit weights in the layout of the `MatMulNBits` operator.

/// The operator's default for eight bits.
const ZERO_POINT: u8 = 128;

/// Rows cut into blocks, each with a scale of its own. A row's last block is padded with zeros.
pub struct Quantized {
    pub bytes: Vec<u8>,
    pub scales: Vec<f32>,
}

pub fn quantize(matrix: &[f32], columns: usize, block_size: usize) -> Quantized {
    let blocks = matrix.len() / columns * columns.div_ceil(block_size);
    let mut bytes = vec![ZERO_POINT; blocks * block_size];
    let mut scales = Vec::with_capacity(blocks);
    let sources = matrix.chunks(columns).flat_map(|row| row.chunks(block_size));
    for (block, target) in sources.zip(bytes.chunks_mut(block_size)) {
        let scale = block.iter().fold(0.0, |largest, weight| weight.abs().max(largest)) / 127.0;
        scales.push(scale);
        if scale > 0.0 {
            for (weight, byte) in block.iter().zip(target) {
                *byte = (weight / scale + (f32::from(ZERO_POINT) + 0.5)) as u8;
            }
        }
    }
    Quantized { bytes, scales }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_is_restored_to_within_half_a_step() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (rows, columns, block_size) = (random.usize(1..5), random.usize(1..100), 32);
            let size = [0.0, 1e-6, 1.0, 1e4][random.usize(..4)];
            let matrix: Vec<f32> = (0..rows * columns).map(|_| (random.f32() - 0.5) * size).collect();
            let Quantized { bytes, scales } = quantize(&matrix, columns, block_size);
            for (index, weight) in matrix.iter().enumerate() {
                let place = index / columns * columns.next_multiple_of(block_size) + index % columns;
                let restored = (f32::from(bytes[place]) - 128.0) * scales[place / block_size];
                assert!(
                    (restored - weight).abs() <= size / 2.0 / 127.0 * 0.501,
                    "{weight} became {restored}"
                );
            }
        }
    }
}
