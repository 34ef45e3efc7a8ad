//! The snake's body as the planner sees it.

use crate::{
    Board,
    model::{
        bot::block_graph::{BlockGraph, Exit, GroupId},
        geometry::SquareId,
    },
};

/// When a square was entered, counted in moves. Older than any tail if it never was.
pub(super) type Timestamp = u32;

/// A body as the times at which it entered each square, block and corner.
///
/// Nothing is erased as the tail moves on: whatever is older than the tail is free. So a move, and
/// telling whether it is safe, are each a few look-ups.
#[derive(Debug, Default, Clone)]
pub(super) struct TimedBody {
    squares: Vec<Timestamp>,
    groups: Vec<Timestamp>,
    head: SquareId,
    now: Timestamp,
    tail: Timestamp,
    /// For how many moves the tail stays put.
    tail_delay: u32,
    /// The body is part of a tour of the board once the tail has passed this.
    last_loop: Timestamp,
}

impl TimedBody {
    /// Reads the only snake on `board`. `body` is scratch space.
    pub fn read(&mut self, graph: &BlockGraph, board: &Board, body: &mut Vec<SquareId>) {
        let extent = graph.extent();
        body.clear();
        body.extend(board.body(0).map(|square| extent.id(square)));
        self.squares.clear();
        self.squares.resize(extent.area(), 0);
        self.groups.clear();
        self.groups.resize(graph.group_count(), 0);
        self.now = 0;
        self.tail = 1;
        self.last_loop = 0;
        self.tail_delay = board.snakes()[0].pending_growth() as u32;

        for &square in body.iter().rev() {
            let last_loop = match graph.exit_between(self.head, square) {
                Some(exit) if self.now > 0 => self.loop_closed_by(graph, square, exit),
                _ => self.now,
            };
            self.enter(graph, square, last_loop);
        }
    }

    /// Like `clone_from`, without allocating.
    pub fn copy_from(&mut self, source: &Self) {
        self.squares.clone_from(&source.squares);
        self.groups.clone_from(&source.groups);
        self.head = source.head;
        self.now = source.now;
        self.tail = source.tail;
        self.tail_delay = source.tail_delay;
        self.last_loop = source.last_loop;
    }

    pub fn head(&self) -> SquareId {
        self.head
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn square(&self, square: SquareId) -> Timestamp {
        self.squares[square.index()]
    }

    pub fn group(&self, group: GroupId) -> Timestamp {
        self.groups[group.index()]
    }

    /// The tail's timestamp after that many moves without a meal.
    pub fn tail_after(&self, moves: u32) -> Timestamp {
        self.tail + moves.saturating_sub(self.tail_delay)
    }

    /// Whether the body is part of a tour of the board, which it can then follow for ever.
    pub fn is_safe(&self) -> bool {
        self.last_loop < self.tail
    }

    /// From now on, supposes that the tail never moves.
    pub fn pin_tail(&mut self) {
        self.tail_delay = u32::MAX;
    }

    /// Moves the head to `square`, which must be free and lie through `exit`.
    pub fn advance(&mut self, graph: &BlockGraph, square: SquareId, exit: Exit, eats: bool) {
        self.enter(graph, square, self.loop_closed_by(graph, square, exit));
        if !eats {
            self.tail = self.tail_after(1);
            self.tail_delay = self.tail_delay.saturating_sub(1);
        }
    }

    /// Whether a safe body stays safe by moving to `square`.
    pub fn allows(&self, graph: &BlockGraph, square: SquareId, exit: Exit, eats: bool) -> bool {
        self.squares[square.index()] < self.tail
            && self.loop_closed_by(graph, square, exit) < self.tail_after((!eats).into())
    }

    /// The timestamp of the earlier visit with which this move would close a loop, or 0.
    fn loop_closed_by(&self, graph: &BlockGraph, square: SquareId, exit: Exit) -> Timestamp {
        let visit = self.groups[graph.group(square, exit).index()];
        match graph.twin(self.head) {
            Some(twin) if self.squares[twin.index()] != visit => visit,
            _ => 0,
        }
    }

    fn enter(&mut self, graph: &BlockGraph, square: SquareId, last_loop: Timestamp) {
        self.last_loop = self.last_loop.max(last_loop);
        self.now += 1;
        self.head = square;
        self.squares[square.index()] = self.now;
        for exit in Exit::BOTH {
            self.groups[graph.group(square, exit).index()] = self.now;
        }
    }
}
