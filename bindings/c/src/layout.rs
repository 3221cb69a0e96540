//! Reads the header's structs, which this library knows only by the layouts that come with them.

use crate::call::Failure;
use crate::input::{Bytes, List, Text, array, required};
use pointgate_bindings::bytes_or_json;
use pointgate_proofs::request::{Datum, Field, Kind, Member};
use std::ffi::c_void;

/// The members of one struct.
#[repr(C)]
pub struct Layout {
    columns: *const Column,
    count: usize,
    pub(crate) size: usize,
}

#[repr(C)]
pub struct Column {
    pub(crate) name: Text,
    pub(crate) shape: u32,
    pub(crate) offset: usize,
    entries: Option<extern "C" fn() -> Option<&'static Layout>>,
}

/// The values of `pointgate_shape`.
pub(crate) mod shape {
    pub const BYTES: u32 = 0;
    pub const TEXT: u32 = 1;
    pub const FLAG: u32 = 2;
    pub const NUMBER: u32 = 3;
    pub const NONZERO_NUMBER: u32 = 4;
    pub const BYTE_POINTER: u32 = 5;
    pub const LIST: u32 = 6;
    pub const NUMBERS: u32 = 7;
    pub const STRUCTS: u32 = 8;
}

/// A pointer and a count, of numbers or of structs.
#[repr(C)]
struct Array {
    entries: *const c_void,
    count: usize,
}

impl Layout {
    pub(crate) fn columns(&self) -> Result<&[Column], Failure> {
        // SAFETY: by the contract, `columns` is null or has `count` entries.
        unsafe { array(self.columns, self.count, "columns") }
    }

    /// The fields that are set in each struct of an array.
    ///
    /// # Safety
    /// `start` is null, or points to `count` structs of this layout, which keep the contract during `'a`.
    pub(crate) unsafe fn read<'a>(
        &self,
        fields: &[Field],
        (start, count): (*const c_void, usize),
        name: &str,
    ) -> Result<Vec<Vec<Member<'a>>>, Failure> {
        let field_of = |column: &Column| -> Result<Field, Failure> {
            let name = column.name.required("a column's name")?;
            let field = fields.iter().find(|field| field.name == name);
            Ok(*field.ok_or_else(|| format!("the library has no field {name:?}; the header is newer"))?)
        };
        let columns = self.columns()?;
        let fields = columns.iter().map(field_of).collect::<Result<Vec<_>, _>>()?;
        if count > 0 && start.is_null() {
            return Err(format!("{name} is NULL, but its length is {count}").into());
        }
        if count.checked_mul(self.size).is_none_or(|bytes| bytes > isize::MAX as usize) {
            return Err(format!("{name} cannot have a length of {count}").into());
        }
        let read_struct = |index: usize| {
            let read_member = |(column, field): (&Column, &Field)| {
                // SAFETY: the struct is one of the `count` at `start`, and has this column's member at its offset.
                Ok(field.with(unsafe { column.read(field, start.byte_add(index * self.size + column.offset)) }?))
            };
            columns.iter().zip(&fields).map(read_member).collect()
        };
        (0..count).map(read_struct).collect()
    }
}

impl Column {
    /// An empty list is not given, as in protobuf.
    ///
    /// # Safety
    /// `member` points to a value of this column's shape, which keeps the contract during `'a`.
    unsafe fn read<'a>(&self, field: &Field, member: *const c_void) -> Result<Datum<'a>, Failure> {
        let name = field.name;
        let entry_kind = if let Kind::List(kind) = field.kind { kind } else { &field.kind };
        let of_bytes = |bytes: &'a [u8]| match entry_kind {
            // Bytes that are not text get the verdict of the empty text.
            Kind::Text | Kind::Name(_) => str::from_utf8(bytes).unwrap_or_default().into(),
            Kind::BytesOrJson { .. } => bytes_or_json(bytes),
            _ => bytes.into(),
        };
        // SAFETY: each arm reads the type that the header declares for its shape, and the arrays within it as the
        // contract describes them.
        let value = unsafe {
            match self.shape {
                shape::BYTES => (*member.cast::<Bytes>()).optional(name)?.map(of_bytes).into(),
                shape::TEXT => (*member.cast::<Text>()).optional(name)?.into(),
                shape::FLAG => (*member.cast::<bool>()).then_some(true).into(),
                shape::NUMBER => (*member.cast::<u64>()).into(),
                shape::NONZERO_NUMBER => Some(*member.cast::<u64>()).filter(|number| *number != 0).into(),
                shape::BYTE_POINTER => (*member.cast::<*const u8>()).as_ref().map(|byte| u64::from(*byte)).into(),
                shape::LIST => Datum::list((*member.cast::<List>()).get(name)?.into_iter().map(of_bytes)),
                shape::NUMBERS => {
                    let Array { entries, count } = *member.cast();
                    Datum::list(array(entries.cast::<u64>(), count, name)?.iter().copied())
                }
                shape::STRUCTS => {
                    let Array { entries, count } = *member.cast();
                    let layout = required(self.entries.and_then(|layout| layout()), "a list's layout")?;
                    Datum::list(layout.read(entry_kind.fields(), (entries, count), name)?)
                }
                _ => return Err(format!("{name} has an unknown shape; the header is newer").into()),
            }
        };
        Ok(if matches!(&value, Datum::List(entries) if entries.is_empty()) { Datum::Absent } else { value })
    }
}
