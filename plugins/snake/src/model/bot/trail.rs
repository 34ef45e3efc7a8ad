use super::lanes::{Lanes, Way};
use crate::Board;

/// When a square was entered, counted in moves. Older than any tail if it never was.
pub(super) type Stamp = u32;

/// A body as the times at which it entered each square, block and corner.
///
/// Nothing is erased as the tail moves on: whatever is older than the tail is free. So a move, and
/// telling whether it is safe, are each a few look-ups.
#[derive(Debug, Default, Clone)]
pub(super) struct Trail {
    squares: Vec<Stamp>,
    groups: Vec<Stamp>,
    head: usize,
    now: Stamp,
    tail: Stamp,
    /// For how many moves the tail stays put.
    resting: u32,
    /// The body is part of a tour of the board once the tail has passed this.
    flaw: Stamp,
}

impl Trail {
    /// Reads the only snake on `board`. `body` is scratch space.
    pub fn read(&mut self, lanes: &Lanes, board: &Board, body: &mut Vec<usize>) {
        let extent = lanes.extent();
        body.clear();
        body.extend(board.body(0).map(|square| extent.index(square)));
        self.squares.clear();
        self.squares.resize(extent.area(), 0);
        self.groups.clear();
        self.groups.resize(lanes.group_count(), 0);
        (self.now, self.tail, self.flaw) = (0, 1, 0);
        self.resting = board.snakes()[0].pending_growth() as u32;

        for &square in body.iter().rev() {
            let flaw = match lanes.way_between(self.head, square) {
                Some(way) if self.now > 0 => self.loop_closed_by(lanes, square, way),
                _ => self.now,
            };
            self.enter(lanes, square, flaw);
        }
    }

    /// Like `clone_from`, without allocating.
    pub fn copy(&mut self, source: &Self) {
        self.squares.clone_from(&source.squares);
        self.groups.clone_from(&source.groups);
        (self.head, self.now, self.tail) = (source.head, source.now, source.tail);
        (self.resting, self.flaw) = (source.resting, source.flaw);
    }

    pub fn head(&self) -> usize {
        self.head
    }

    pub fn now(&self) -> Stamp {
        self.now
    }

    pub fn square(&self, square: usize) -> Stamp {
        self.squares[square]
    }

    pub fn group(&self, group: usize) -> Stamp {
        self.groups[group]
    }

    /// The tail's stamp after that many moves without a meal.
    pub fn tail_after(&self, moves: u32) -> Stamp {
        self.tail + moves.saturating_sub(self.resting)
    }

    /// Whether the body is part of a tour of the board, which it can then follow for ever.
    pub fn is_safe(&self) -> bool {
        self.flaw < self.tail
    }

    /// From now on, supposes that the tail never moves.
    pub fn pin_tail(&mut self) {
        self.resting = u32::MAX;
    }

    /// Moves the head to `square`, which must be free and that `way` from it.
    pub fn advance(&mut self, lanes: &Lanes, square: usize, way: Way, eats: bool) {
        self.enter(lanes, square, self.loop_closed_by(lanes, square, way));
        if !eats {
            self.tail = self.tail_after(1);
            self.resting = self.resting.saturating_sub(1);
        }
    }

    /// Whether a safe body stays safe by moving to `square`.
    pub fn allows(&self, lanes: &Lanes, square: usize, way: Way, eats: bool) -> bool {
        self.squares[square] < self.tail
            && self.loop_closed_by(lanes, square, way) < self.tail_after((!eats).into())
    }

    /// The stamp of the earlier visit with which this move would close a loop, or 0.
    fn loop_closed_by(&self, lanes: &Lanes, square: usize, way: Way) -> Stamp {
        let visit = self.groups[lanes.group(square, way)];
        match lanes.twin(self.head) {
            Some(twin) if self.squares[twin] != visit => visit,
            _ => 0,
        }
    }

    fn enter(&mut self, lanes: &Lanes, square: usize, flaw: Stamp) {
        self.flaw = self.flaw.max(flaw);
        self.now += 1;
        self.head = square;
        self.squares[square] = self.now;
        for way in Way::BOTH {
            self.groups[lanes.group(square, way)] = self.now;
        }
    }
}
