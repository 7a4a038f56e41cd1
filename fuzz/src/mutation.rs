//! Changes one value of a stored file. Changing its bytes mostly only breaks its MessagePack.

use rmpv::Value;

const HEADER: usize = 32;
const NUMBERS: [u64; 10] = [0, 1, 2, 3, 17, 255, 65_535, 1 << 23, u32::MAX as u64, u64::MAX];

/// Goes down to any depth, by `draw`'s choices among a count.
fn change(value: &mut Value, draw: &mut impl FnMut(usize) -> usize) {
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let at = draw(fields.len());
            if draw(20) == 0 { drop(fields.remove(at)) } else { change(&mut fields[at].1, draw) }
        }
        Value::Array(items) if !items.is_empty() => match (draw(items.len()), draw(items.len()), draw(16)) {
            (at, _, 0) => items.truncate(at),
            (at, other, 1) => items.insert(at, items[other].clone()),
            (at, other, 2) => items.swap(at, other),
            (at, ..) => change(&mut items[at], draw),
        },
        Value::Binary(bytes) if !bytes.is_empty() => match (draw(bytes.len()), draw(3)) {
            (at, 0) => bytes.truncate(at / 4 * 4),
            (at, _) => bytes[at] = [0, 0x7E, 0x7F, 0xFE][draw(4)],
        },
        Value::Integer(own) => {
            let own = own.as_u64().unwrap_or(0);
            *value = [own.wrapping_add(1), own.wrapping_sub(1), NUMBERS[draw(NUMBERS.len())]][draw(3)].into();
        }
        Value::F32(_) | Value::F64(_) => *value = [0.0, -1.0, f32::MAX, f32::NAN][draw(4)].into(),
        Value::Boolean(own) => *own = !*own,
        _ => *value = [Value::Nil, 1.into(), "".into(), "岩".into()][draw(4)].clone(),
    }
}

/// Returns the new size, or `None` to leave this turn to libFuzzer.
pub fn mutate_stored(data: &mut [u8], size: usize, most: usize, seed: u32) -> Option<usize> {
    let mut state = u64::from(seed);
    let mut draw = |count: usize| {
        state = xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes());
        state as usize % count
    };
    let body = data[..size].get(HEADER..).filter(|_| data.starts_with(b"geokg ") && draw(2) == 0);
    let changed = body.and_then(|mut body| {
        let (mut value, mut bytes) = (rmpv::decode::read_value(&mut body).ok()?, Vec::new());
        change(&mut value, &mut draw);
        rmpv::encode::write_value(&mut bytes, &value).ok()?;
        Some(bytes).filter(|bytes| HEADER + bytes.len() <= most)
    });
    let bytes = changed?;
    data[HEADER..][..bytes.len()].copy_from_slice(&bytes);
    Some(HEADER + bytes.len())
}
