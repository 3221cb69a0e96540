//! What the public interface cannot show: the inside of a combination, and of the search.

mod combination;
mod splitting;
