//! The ways in which the formats spell positions.

use bevy::math::{DVec3, IVec3};

use crate::{
    BuildError,
    files::nbt::{Compound, Nbt},
};

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

/// Removes a field that holds three ints.
pub(super) fn take_triple(compound: &mut Compound, name: &str) -> Result<IVec3, BuildError> {
    let triple = <[i32; 3]>::try_from(compound.require::<&[i32]>(name)?)
        .map_err(|_| BuildError::damaged(format!("`{name}` should hold three numbers")))?;
    compound.remove(name);
    Ok(triple.into())
}

/// Removes the fields `x`, `y` and `z`.
pub(super) fn take_xyz(compound: &mut Compound) -> Result<IVec3, BuildError> {
    let [x, y, z] = AXES.map(|axis| compound.require(axis));
    let pos = IVec3::new(x?, y?, z?);
    compound.split_off(&AXES);
    Ok(pos)
}

/// Removes a field that holds three floats or doubles.
pub(super) fn take_point(compound: &mut Compound, name: &str) -> Option<DVec3> {
    let point = match *compound.get::<&[Nbt]>(name)? {
        [Nbt::Double(x), Nbt::Double(y), Nbt::Double(z)] => DVec3::new(x, y, z),
        [Nbt::Float(x), Nbt::Float(y), Nbt::Float(z)] => DVec3::new(x.into(), y.into(), z.into()),
        _ => return None,
    };
    compound.remove(name);
    Some(point)
}

pub(super) fn xyz(pos: IVec3) -> Compound {
    AXES.into_iter().zip(pos.to_array().map(Nbt::Int)).collect()
}

pub(super) fn int_list(pos: IVec3) -> Nbt {
    Nbt::IntList(pos.to_array().into())
}

pub(super) fn int_array(pos: IVec3) -> Nbt {
    Nbt::IntArray(pos.to_array().into())
}

pub(super) fn doubles(point: DVec3) -> Nbt {
    Nbt::List(point.to_array().map(Nbt::Double).into())
}
