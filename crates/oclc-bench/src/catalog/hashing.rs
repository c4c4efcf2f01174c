//! Integer mixing: a hash table and a stream cipher.

use crate::args;
use crate::workload::{Builder, Tolerance, groups};

pub fn hash_table(w: &mut Builder) {
    let count = w.size(3_000_000);
    let capacity = count * 5 / 3 + 1;
    // An odd factor gives each index another key, and none of them zero.
    let key = |index: usize| (index as u32 + 1).wrapping_mul(0x9e37_79b1);
    // Half of the queries miss.
    let wanted = |query: usize| query * 7919 % (2 * count);

    let keys = w.input((0..count).map(key).collect());
    let queries = w.input((0..count).map(|query| key(wanted(query))).collect());
    let (table, values) = (w.output::<[u32; 2]>(capacity), w.output::<u32>(count));
    w.launch("clear", groups([capacity.min(1 << 17)], [256]), args![table, capacity]);
    w.launch("insert", groups([count], [256]), args![table, capacity, keys, count]);
    w.launch("find", groups([count], [256]), args![table, capacity, queries, count, values]);
    w.cost(4 * capacity + 28 * count, 16 * count);
    w.expect(values, Tolerance::EXACT, |query| {
        if wanted(query) < count { wanted(query) as u32 } else { u32::MAX }
    });
}

pub fn chacha20(w: &mut Builder) {
    let blocks = w.size(1_500_000);
    let (initial, text) = (w.random(16, |rng| rng.u32(..)), w.bytes(64 * blocks));
    let cipher = w.output::<u8>(text.len());
    w.launch("chacha20", groups([blocks], [128]), args![initial, text, cipher, blocks]);
    w.cost(2 * text.len(), 992 * blocks);
    w.expect(cipher, Tolerance::EXACT, |i| {
        text[i] ^ key_stream(&initial, (i / 64) as u32)[i % 64 / 4].to_le_bytes()[i % 4]
    });
}

fn key_stream(initial: &[u32], block: u32) -> Vec<u32> {
    let mut start = initial.to_vec();
    start[12] = start[12].wrapping_add(block);
    let mut x = start.clone();
    for round in 0..20 {
        for column in 0..4 {
            // Odd rounds work on diagonals.
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + round % 2 * row) % 4);
            for (sum, addend, mixed, bits) in
                [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]
            {
                x[sum] = x[sum].wrapping_add(x[addend]);
                x[mixed] = (x[mixed] ^ x[sum]).rotate_left(bits);
            }
        }
    }
    x.iter().zip(start).map(|(x, start)| x.wrapping_add(start)).collect()
}
