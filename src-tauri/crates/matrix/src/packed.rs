//! Serialises a vector of numbers as its bytes, not number by number.

use std::borrow::Cow;

use bytemuck::Pod;
use serde::{Deserializer, Serializer, de::Error};

const _: () = assert!(cfg!(target_endian = "little"), "saved matrices are little-endian");

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    let bytes: Cow<[u8]> = serde_bytes::deserialize(input)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::custom("a packed vector ends inside a value"));
    }
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}
