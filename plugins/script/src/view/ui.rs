pub(super) mod button;
pub(super) mod markup;
