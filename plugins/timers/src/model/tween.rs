//! What a tween's values are at each moment.
//!
//! Start at [`timeline`], the tree of a tween's parts, which is measured in [`position`]s and
//! played by a [`player`]. Each of its tracks is a [`motion`] of one [`value`]. Relative motions on
//! one field are summed as an [`offset`].
//!
//! A new type to tween is a line in [`value`].

pub(crate) mod angle;
pub(crate) mod axes;
pub(crate) mod motion;
pub(crate) mod offset;
pub(crate) mod player;
pub(crate) mod position;
pub(crate) mod rotation;
pub(crate) mod shake;
pub(crate) mod stored;
pub(crate) mod timeline;
pub(crate) mod value;
