//! Plain values as bytes. A list is its length and then its items; an option is a list of 0 or 1.

use glam::{Vec2, Vec3};

use crate::geom::Face;

pub(super) trait Packed: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Reads from the front of `input`. `None` if that is not a sound value.
    fn take(input: &mut &[u8]) -> Option<Self>;
}

pub(super) fn pack(value: &impl Packed) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    bytes
}

/// The value that fills `bytes` exactly.
pub(super) fn unpack<T: Packed>(mut bytes: &[u8]) -> Option<T> {
    T::take(&mut bytes).filter(|_| bytes.is_empty())
}

macro_rules! packed_integers {
    ($($type:ty),*) => {$(
        impl Packed for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(input.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}
packed_integers!(u8, u32, u64);

/// Packs a type as another, given the ways there and back.
macro_rules! packed_as {
    ($type:ty, $stored:ty, $to:expr, $from:expr) => {
        impl Packed for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                to(self).put(out);
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                <$stored>::take(input).and_then($from)
            }
        }
    };
}
packed_as!(bool, u8, |&flag| flag.into(), |byte| Some(byte != 0));
packed_as!(f32, u32, |number| number.to_bits(), |bits| Some(f32::from_bits(bits)));
packed_as!(Vec2, [f32; 2], Vec2::to_array, |array| Some(array.into()));
packed_as!(Vec3, [f32; 3], Vec3::to_array, |array| Some(array.into()));
packed_as!(Face, u8, |&face| face as u8, |index| Face::ALL.get(usize::from(index)).copied());
packed_as!(String, Vec<u8>, |text| text.clone().into_bytes(), |bytes| String::from_utf8(bytes)
    .ok());

impl<T: Packed> Packed for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        (0..u32::take(input)?).map(|_| T::take(input)).collect()
    }
}

impl<T: Packed> Packed for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<T: Packed + Default, const N: usize> Packed for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        items.iter_mut().try_for_each(|item: &mut T| T::take(input).map(|taken| *item = taken))?;
        Some(items)
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}
