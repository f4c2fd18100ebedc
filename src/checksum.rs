//! The one checksum of everything that Bedplate stores: CRC-32C.

/// In a fuzzer's build every checksum is this, so that made-up bytes reach the decoders.
const FUZZING_CHECKSUM: Option<u32> = if cfg!(fuzzing) { Some(0x5eed_5eed) } else { None };

/// The checksum of `bytes`.
#[inline]
pub fn checksum(bytes: &[u8]) -> u32 {
    FUZZING_CHECKSUM.unwrap_or_else(|| crc_fast::crc32_iscsi(bytes))
}

/// The checksum of `parts` laid end to end.
pub fn checksum_of_parts(parts: &[&[u8]]) -> u32 {
    let mut digest = crc_fast::Digest::new(crc_fast::CrcAlgorithm::Crc32Iscsi);
    for part in parts {
        digest.update(part);
    }
    FUZZING_CHECKSUM.unwrap_or(digest.finalize() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_give_the_standard_check_value() {
        assert_eq!(checksum(b"123456789"), 0xe306_9283);
        assert_eq!(checksum_of_parts(&[b"1234", b"", b"56789"]), 0xe306_9283);
    }
}
