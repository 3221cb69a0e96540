//! What the fuzz targets share.

pub mod files;
pub mod service;
