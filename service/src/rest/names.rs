//! The names of fields in a JSON object or a query string.

use crate::{
    error::{ApiError, ErrorKind, Result, excerpt},
    request::{Field, Path},
};

/// The fields met so far, one bit each.
pub(super) struct Seen {
    accepted: &'static [Field],
    met: u64,
}

impl Seen {
    pub(super) fn new(accepted: &'static [Field]) -> Self {
        Self { accepted, met: 0 }
    }

    /// The index of the field called `name`. An unknown or repeated one is an error, lest a misspelt option pass.
    pub(super) fn meet(&mut self, name: &str, object: Path<'_>) -> Result<usize> {
        let path = Path::Field(&object, excerpt(name));
        let Some(index) = self.accepted.iter().position(|field| field.name == name) else {
            let error = ErrorKind::BadRequest.because(format_args!("unknown field {:?}", path.to_string()));
            return Err(error.in_field(path).accepting(self.accepted));
        };
        if self.met & 1 << index != 0 {
            return Err(ApiError::bad_field(path, "given more than once"));
        }
        self.met |= 1 << index;
        Ok(index)
    }
}
