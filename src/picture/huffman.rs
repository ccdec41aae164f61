//! A quick deflate for bytes that are noise between runs of zeros, as the filtered rows of a busy picture are.
//!
//! It searches for no matches. Eight zeros or more are a run, and all else is spelled out in a code that is
//! made for these bytes. The numbers are those of RFC 1951.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const WORD: usize = 8;

const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;

/// Four codes, and the bits that wait for them, then fit in 64.
const LONGEST_CODE: u8 = 14;

/// A run is a zero and a match of the rest, which can be 258 bytes long at most.
const LONGEST_RUN_WORDS: usize = 32;

/// A prefix code for literals and lengths.
pub(super) struct Code {
    /// Each symbol's bits, the first lowest, and their number.
    symbols: [(u16, u8); SYMBOLS],
}

enum Token {
    Bytes([u8; WORD]),
    /// In words.
    Run(usize),
}

/// Leaves out the bytes after the last whole word.
#[inline(always)]
fn for_each_token(bytes: &[u8], mut found: impl FnMut(Token)) {
    let mut zeros = 0;
    for &word in bytes.as_chunks::<WORD>().0 {
        let is_zero = word == [0; WORD];
        if zeros == LONGEST_RUN_WORDS || zeros > 0 && !is_zero {
            found(Token::Run(std::mem::take(&mut zeros)));
        }
        if is_zero { zeros += 1 } else { found(Token::Bytes(word)) }
    }
    if zeros > 0 {
        found(Token::Run(zeros));
    }
}

/// The symbol for the match that follows a run's first zero, its extra bits, and their number.
fn match_of(words: usize) -> (usize, u64, u8) {
    let excess = words * WORD - 1 - 3;
    let extra = excess.ilog2() as usize - 2;
    (257 + 4 * extra + (excess >> extra), (excess & ((1 << extra) - 1)) as u64, extra as u8)
}

impl Code {
    /// It suits bytes like those of `samples`, and can spell any.
    pub fn suiting<'a>(samples: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts = [1; SYMBOLS];
        for sample in samples {
            for_each_token(sample, |token| match token {
                Token::Bytes(bytes) => bytes.iter().for_each(|&it| counts[usize::from(it)] += 1),
                Token::Run(words) => [0, match_of(words).0].iter().for_each(|&it| counts[it] += 1),
            });
        }
        let mut lengths = huffman_lengths(&counts);
        while lengths.iter().any(|&length| length > LONGEST_CODE) {
            counts = counts.map(|count| count / 2 + 1);
            lengths = huffman_lengths(&counts);
        }
        let mut symbols = [(0, 0); SYMBOLS];
        let mut order: [usize; SYMBOLS] = std::array::from_fn(|symbol| symbol);
        order.sort_by_key(|&symbol| lengths[symbol]);
        // Codes are handed out in order, and counted here from the highest of 16 bits down.
        let mut next = 0_u16;
        for symbol in order {
            symbols[symbol] = (next.reverse_bits(), lengths[symbol]);
            next = next.wrapping_add(1 << (16 - lengths[symbol]));
        }
        Self { symbols }
    }

    /// One block, and an empty one that ends on a whole byte, and the stream too if it `is_last`.
    pub fn deflate(&self, bytes: &[u8], is_last: bool) -> Vec<u8> {
        let mut buffer = vec![0; 2 * bytes.len() + SYMBOLS];
        let mut out = Bits { buffer: &mut buffer, written: 0, waiting: 0, count: 0 };
        self.write_header(&mut out);
        for_each_token(
            bytes,
            #[inline(always)]
            |token| {
                match token {
                    Token::Bytes(bytes) => {
                        for half in bytes.as_chunks::<4>().0 {
                            half.iter().for_each(|&byte| self.add(byte.into(), &mut out));
                            out.flush();
                        }
                    }
                    Token::Run(words) => {
                        let (symbol, extra, count) = match_of(words);
                        self.add(0, &mut out);
                        self.add(symbol, &mut out);
                        // The only distance is 1, whose code is a zero.
                        out.write(extra, count + 1);
                    }
                }
            },
        );
        let rest = bytes.as_chunks::<WORD>().1.iter().map(|&byte| byte.into());
        for symbol in rest.chain([END_OF_BLOCK]) {
            self.add(symbol, &mut out);
            out.flush();
        }
        out.write(is_last.into(), 3);
        out.write(0, (8 - out.count) % 8);
        out.write(0xffff_0000, 32);
        let len = out.written;
        buffer[..len].to_vec()
    }

    /// It gives each length in four bits, without the format's abbreviations.
    fn write_header(&self, out: &mut Bits<'_>) {
        const DYNAMIC_BLOCK: u64 = 0b100;
        const DISTANCE_LENGTHS: [u8; 2] = [1, 1];
        out.write(DYNAMIC_BLOCK, 3);
        out.write(SYMBOLS as u64 - 257, 5);
        out.write(DISTANCE_LENGTHS.len() as u64 - 1, 5);
        out.write(19 - 4, 4);
        [0; 3].into_iter().chain([4; 16]).for_each(|length| out.write(length, 3));
        for length in self.symbols.iter().map(|&(_, length)| length).chain(DISTANCE_LENGTHS) {
            out.write((length.reverse_bits() >> 4).into(), 4);
        }
    }

    #[inline]
    fn add(&self, symbol: usize, out: &mut Bits<'_>) {
        let (bits, count) = self.symbols[symbol];
        out.add(bits.into(), count);
    }
}

fn huffman_lengths(counts: &[u32; SYMBOLS]) -> [u8; SYMBOLS] {
    let mut rarest: BinaryHeap<_> = counts.iter().copied().zip(0..).map(Reverse).collect();
    let mut parents = [0; 2 * SYMBOLS - 2];
    for parent in SYMBOLS..=parents.len() {
        let children = [(); 2].map(|()| rarest.pop().expect("two are left").0);
        children.iter().for_each(|&(_, child): &(u32, usize)| parents[child] = parent);
        rarest.push(Reverse((children[0].0 + children[1].0, parent)));
    }
    let mut depths = [0; 2 * SYMBOLS - 1];
    for (node, &parent) in parents.iter().enumerate().rev() {
        depths[node] = depths[parent] + 1;
    }
    std::array::from_fn(|symbol| depths[symbol])
}

/// Fills bytes from their lowest bit up.
struct Bits<'a> {
    buffer: &'a mut [u8],
    written: usize,
    waiting: u64,
    count: u8,
}

impl Bits<'_> {
    #[inline]
    fn add(&mut self, bits: u64, count: u8) {
        self.waiting |= bits << self.count;
        self.count += count;
    }

    /// Leaves fewer than 8 bits waiting.
    #[inline]
    fn flush(&mut self) {
        self.buffer[self.written..][..8].copy_from_slice(&self.waiting.to_le_bytes());
        self.written += usize::from(self.count / 8);
        self.waiting >>= self.count & !7;
        self.count %= 8;
    }

    #[inline]
    fn write(&mut self, bits: u64, count: u8) {
        self.add(bits, count);
        self.flush();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn any_bytes_inflate_to_what_they_were_whatever_the_code_suits() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut mixed = Vec::new();
        for zeros in 0..600 {
            mixed.extend(std::iter::repeat_n(0, zeros));
            mixed.extend((0..zeros % 23).map(|_| random.u8(..)));
        }
        // Counts that double from byte to byte ask for the longest codes.
        let lopsided: Vec<u8> = (1..20).flat_map(|byte| vec![byte; 1 << byte]).collect();
        let noise: Vec<u8> = (0..5001).map(|_| random.u8(..)).collect();
        for sample in [&mixed[..], &lopsided, &[]] {
            let code = Code::suiting([sample].into_iter());
            for bytes in [&mixed[..], &noise, &[], &[0; 7]] {
                let stream = [code.deflate(bytes, false), code.deflate(bytes, true)].concat();
                let mut inflated = Vec::new();
                flate2::read::DeflateDecoder::new(&stream[..]).read_to_end(&mut inflated).unwrap();
                assert!(inflated == bytes.repeat(2));
            }
        }
    }
}
