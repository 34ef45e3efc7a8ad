//! Boxes of cells.

use std::{iter, ops::Range};

use bevy::math::{I64Vec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::{
    BlockPos, BuildError,
    files::format::limits::{self, volume},
};

/// A box of cells, which may be empty.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bounds {
    low: BlockPos,
    size: [i32; 3],
}

impl Bounds {
    pub(crate) fn new(low: IVec3, size: IVec3) -> Self {
        Self {
            low: low.into(),
            size: size.into(),
        }
    }

    /// The box that has these two cells at opposite corners.
    pub(crate) fn between(a: IVec3, b: IVec3) -> Self {
        Self::spanning(a.min(b).as_i64vec3(), a.max(b).as_i64vec3() + 1)
    }

    fn spanning(low: I64Vec3, end: I64Vec3) -> Self {
        let size = (end - low).clamp(I64Vec3::ZERO, IVec3::MAX.as_i64vec3());
        Self::new(low.as_ivec3(), size.as_ivec3())
    }

    pub(crate) fn low(self) -> IVec3 {
        self.low.into()
    }

    pub(crate) fn size(self) -> IVec3 {
        self.size.into()
    }

    /// The cell at the corner opposite to the lowest.
    pub(crate) fn high(self) -> IVec3 {
        (self.end() - 1).as_ivec3()
    }

    fn end(self) -> I64Vec3 {
        self.low().as_i64vec3() + self.size().as_i64vec3()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.size().min_element() <= 0
    }

    pub(crate) fn contains(self, pos: IVec3) -> bool {
        pos.cmpge(self.low()).all() && pos.as_i64vec3().cmplt(self.end()).all()
    }

    /// The same box, measured from `origin`.
    pub(crate) fn relative_to(self, origin: IVec3) -> Self {
        Self::new(self.low().wrapping_sub(origin), self.size())
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let low = self.low().max(other.low());
        Self::spanning(low.as_i64vec3(), self.end().min(other.end()))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let low = self.low().min(other.low());
        Self::spanning(low.as_i64vec3(), self.end().max(other.end()))
    }
}

/// A value for each cell of a box, in the order of the Java formats: x runs fastest, then z.
///
/// Equal neighbours are held once, so that the cost follows the blocks and not the box.
#[derive(Debug, Clone)]
pub(crate) struct Grid<T> {
    size: IVec3,
    runs: Vec<Run<T>>,
}

#[derive(Debug, Clone, Copy)]
struct Run<T> {
    /// The index after its last cell.
    end: u32,
    value: T,
}

impl<T: Copy + PartialEq> Grid<T> {
    pub(crate) fn filled(size: IVec3, value: T) -> Result<Self, BuildError> {
        let mut grid = Self::unfilled(size);
        grid.fill_to(volume(size)? as u32, value)?;
        Ok(grid)
    }

    /// Asks for each cell's value, in order.
    pub(crate) fn from_fn(
        size: IVec3,
        mut value_at: impl FnMut(IVec3) -> Result<T, BuildError>,
    ) -> Result<Self, BuildError> {
        let mut grid = Self::unfilled(size);
        // With no width, the other two sides could still be billions of empty rows.
        let height = if volume(size)? == 0 { 0 } else { size.y };
        let mut end = 0;
        for y in 0..height {
            for z in 0..size.z {
                for x in 0..size.x {
                    end += 1;
                    grid.fill_to(end, value_at(IVec3::new(x, y, z))?)?;
                }
            }
        }
        Ok(grid)
    }

    fn unfilled(size: IVec3) -> Self {
        let runs = Vec::new();
        Self { size, runs }
    }

    fn fill_to(&mut self, end: u32, value: T) -> Result<(), BuildError> {
        match self.runs.last_mut() {
            Some(last) if last.end == end || last.value == value => last.end = end,
            None if end == 0 => {}
            _ => {
                limits::RUNS.check(self.runs.len() + 1)?;
                self.runs.push(Run { end, value });
            }
        }
        Ok(())
    }

    pub(crate) fn size(&self) -> IVec3 {
        self.size
    }

    pub(crate) fn volume(&self) -> usize {
        self.runs.last().map_or(0, |run| run.end as usize)
    }

    pub(crate) fn run_count(&self) -> usize {
        self.runs.len()
    }

    /// The value at `pos`, if that is in the box.
    pub(crate) fn get(&self, pos: IVec3) -> Option<T> {
        let index = self.index(pos)?;
        Some(self.runs[self.runs.partition_point(|run| run.end <= index)].value)
    }

    /// The value of every cell.
    pub(crate) fn values(&self) -> impl Iterator<Item = T> {
        self.runs()
            .flat_map(|(indices, value)| iter::repeat_n(value, indices.len()))
    }

    /// The cells whose value is wanted. The others cost nothing.
    pub(crate) fn cells(&self, is_wanted: impl Fn(T) -> bool) -> impl Iterator<Item = (IVec3, T)> {
        self.runs()
            .filter(move |&(_, value)| is_wanted(value))
            .flat_map(move |(indices, value)| indices.map(move |i| (self.position(i), value)))
    }

    pub(crate) fn count(&self, is_counted: impl Fn(T) -> bool) -> usize {
        self.runs()
            .filter(|&(_, value)| is_counted(value))
            .map(|(indices, _)| indices.len())
            .sum()
    }

    pub(crate) fn try_map<U: Copy + PartialEq>(
        &self,
        mut change: impl FnMut(T) -> Result<U, BuildError>,
    ) -> Result<Grid<U>, BuildError> {
        let mut grid = Grid::unfilled(self.size);
        for run in &self.runs {
            grid.fill_to(run.end, change(run.value)?)?;
        }
        Ok(grid)
    }

    /// A copy with `cells` set. They come in order, each once; those outside the box are skipped.
    pub(crate) fn with(
        &self,
        cells: impl IntoIterator<Item = (IVec3, T)>,
    ) -> Result<Self, BuildError> {
        let mut cells = cells
            .into_iter()
            .filter_map(|(pos, value)| Some((self.index(pos)?, value)))
            .peekable();
        let mut grid = Self::unfilled(self.size);
        for run in &self.runs {
            while let Some((index, value)) = cells.next_if(|&(index, _)| index < run.end) {
                grid.fill_to(index, run.value)?;
                grid.fill_to(index + 1, value)?;
            }
            grid.fill_to(run.end, run.value)?;
        }
        Ok(grid)
    }

    /// The cells of `frame`, with `fill` where that reaches beyond the box.
    pub(crate) fn reframed(&self, frame: Bounds, fill: T) -> Result<Self, BuildError> {
        let cells = self.cells(|value| value != fill);
        let moved = cells.map(|(pos, value)| (pos.wrapping_sub(frame.low()), value));
        Self::filled(frame.size(), fill)?.with(moved)
    }

    fn runs(&self) -> impl Iterator<Item = (Range<u32>, T)> {
        let starts = iter::once(0).chain(self.runs.iter().map(|run| run.end));
        iter::zip(starts, &self.runs).map(|(start, run)| (start..run.end, run.value))
    }

    fn index(&self, pos: IVec3) -> Option<u32> {
        let is_inside = pos.min_element() >= 0 && pos.cmplt(self.size).all();
        is_inside.then(|| ((pos.y * self.size.z + pos.z) * self.size.x + pos.x) as u32)
    }

    fn position(&self, index: u32) -> IVec3 {
        let (row, x) = (index as i32 / self.size.x, index as i32 % self.size.x);
        IVec3::new(x, row / self.size.z, row % self.size.z)
    }
}

/// Sorts positions in the order of a [`Grid`]: layer by layer from the bottom.
pub(crate) fn rank(pos: IVec3) -> (i32, i32, i32) {
    (pos.y, pos.z, pos.x)
}
