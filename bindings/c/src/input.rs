//! The caller's memory, as Rust values.
//!
//! Only C makes values of these types, and the contract says that what they point to is readable and does not change
//! during the call. That is why their methods are safe. A null pointer is never followed.

use crate::call::Failure;
use std::ffi::{CStr, c_char};
use std::slice;

/// A run of bytes. `{NULL, 0}` is empty, and means "not given" where a value is optional.
#[repr(C)]
pub struct Bytes {
    data: *const u8,
    length: usize,
}

impl Bytes {
    pub(crate) fn get(&self, name: &str) -> Result<&[u8], Failure> {
        // SAFETY: by the contract, `data` is null or has `length` bytes for as long as the call lasts.
        unsafe { array(self.data, self.length, name) }
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&[u8]>, Failure> {
        let bytes = self.get(name)?;
        Ok((!self.data.is_null()).then_some(bytes))
    }
}

/// A list of runs of bytes. Where a list is optional, an empty one means "not given".
#[repr(C)]
pub struct List {
    entries: *const Bytes,
    count: usize,
}

impl List {
    pub(crate) fn get(&self, name: &str) -> Result<Vec<&[u8]>, Failure> {
        // SAFETY: by the contract, `entries` is null or has `count` entries for as long as the call lasts.
        unsafe { each(self.entries, self.count, name, |entry| entry.get(name)) }
    }
}

/// Text that ends with a zero byte. NULL means "not given".
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>, Failure> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not null, so by the contract it ends with a zero and lasts as long as the call.
        let text = unsafe { CStr::from_ptr(self.0) };
        Ok(Some(text.to_str().map_err(|_| format!("{name} is not UTF-8"))?))
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str, Failure> {
        required(self.optional(name)?, name)
    }
}

pub(crate) fn required<T>(value: Option<T>, name: &str) -> Result<T, Failure> {
    value.ok_or_else(|| format!("{name} is NULL").into())
}

/// `read` of each entry of an array.
///
/// # Safety
/// As for [`array`].
pub(crate) unsafe fn each<'a, T: 'a, R>(
    start: *const T,
    count: usize,
    name: &str,
    read: impl Fn(&'a T) -> Result<R, Failure>,
) -> Result<Vec<R>, Failure> {
    // SAFETY: the caller's promise is the one that `array` needs.
    unsafe { array(start, count, name) }?.iter().map(read).collect()
}

/// # Safety
/// `start` is null, or points to `count` values that stay as they are during `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    if start.is_null() {
        return Err(format!("{name} is NULL, but its length is {count}").into());
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(format!("{name} cannot have a length of {count}").into());
    }
    // SAFETY: the pointer is not null and the size is possible. The caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}
