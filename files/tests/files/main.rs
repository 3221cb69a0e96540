//! The readers, the relations and the pipeline, on files that arkworks helps to write.

mod binary;
mod concerns;
mod contents;
mod documents;
mod json;
mod pipeline;
mod properties;
mod relations;
mod samples;
mod snarkjs;
mod support;
mod tables;
mod text;
mod vector;
mod weaknesses;
mod writers;
