//! A directed graph of moves, on which a snake cannot trap itself unnoticed.
//!
//! The board is cut into blocks of 2×2 squares, and moves circle each block anticlockwise. That
//! leaves a square two exits: on round its block, or across into the next. Squares also gather
//! round the corners where four blocks meet, with the whole rim counting as one corner. Crossing
//! enters a new block and keeps the corner; going round keeps the block and enters a new corner.
//!
//! The outline of any tree that spans the blocks is a tour of the whole board. A body is part of
//! such a tour exactly if it closes no loop of blocks and no loop of corners: that is, if it only
//! ever comes back into a block or corner at the place where it last left.

use crate::{
    Board, Edges, Heading, Square,
    model::geometry::{Extent, SquareId},
};

/// The exits of a square, which are also the kinds of group that they enter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// Into the next block.
    Across,
    /// On round the block, into the next corner.
    Round,
}

impl Exit {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Round];

    pub fn other(self) -> Self {
        match self {
            Self::Across => Self::Round,
            Self::Round => Self::Across,
        }
    }
}

/// A block or a corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct GroupId(u16);

impl GroupId {
    /// The corner that all squares on the rim count as.
    pub const RIM: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Copy)]
struct Node {
    /// The square that [`Exit::Round`] leads to.
    round: SquareId,
    /// The square that [`Exit::Across`] leads to, and the other square with the same two exits.
    across: Option<(SquareId, SquareId)>,
    /// By [`Exit`]: its block and its corner.
    groups: [GroupId; 2],
}

/// The graph of one board.
#[derive(Debug, Clone)]
pub(super) struct BlockGraph {
    nodes: Vec<Node>,
    extent: Extent,
}

impl BlockGraph {
    /// The extent to build a graph for, if the snake is alone on open ground that has a tour, and
    /// has the time to take it.
    pub fn extent_for(board: &Board) -> Option<Extent> {
        let rules = board.rules();
        let has_tour = rules.map.is_open() && board.extent().area().is_multiple_of(2);
        if !has_tour || rules.snakes > 1 || rules.hunger > 0 {
            return None;
        }
        Some(Extent {
            edges: Edges::Walls,
            ..board.extent()
        })
    }

    /// Builds the graph, or its mirror image, in which moves circle clockwise.
    pub fn new(extent: Extent, mirrored: bool) -> Self {
        let flip = |square: Square| {
            if mirrored {
                Square::new(extent.width - 1 - square.x, square.y)
            } else {
                square
            }
        };
        let id = |square| extent.id(flip(square));
        let blocks = Extent {
            width: extent.width & !1,
            height: extent.height & !1,
            ..extent
        };
        let node = |square| {
            let (across, round) = exits(square);
            let next = extent
                .neighbor(square, detour(extent, square).unwrap_or(round))
                .expect("a way round should stay on the board");
            let crossing = blocks
                .neighbor(square, across)
                .filter(|_| blocks.contains(square));
            Node {
                round: id(next),
                across: crossing.and_then(|to| Some((id(to), id(blocks.neighbor(to, round)?)))),
                groups: groups(blocks, square),
            }
        };
        Self {
            nodes: extent.squares().map(flip).map(node).collect(),
            extent,
        }
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// A bound on the indices of blocks and corners.
    pub fn group_count(&self) -> usize {
        self.extent.area() / 2 + 1
    }

    pub fn successor(&self, square: SquareId, exit: Exit) -> Option<SquareId> {
        let node = &self.nodes[square.index()];
        match exit {
            Exit::Across => node.across.map(|(to, _)| to),
            Exit::Round => Some(node.round),
        }
    }

    pub fn exit_between(&self, from: SquareId, to: SquareId) -> Option<Exit> {
        Exit::BOTH
            .into_iter()
            .find(|&exit| self.successor(from, exit) == Some(to))
    }

    /// The other square with the same two exits, or `None` if there is only one exit.
    pub fn twin(&self, square: SquareId) -> Option<SquareId> {
        self.nodes[square.index()].across.map(|(_, twin)| twin)
    }

    /// The block or corner that is entered by reaching `square` through `exit`.
    pub fn group(&self, square: SquareId, exit: Exit) -> GroupId {
        self.nodes[square.index()].groups[exit as usize]
    }
}

/// The headings of [`Exit::Across`] and [`Exit::Round`].
fn exits(square: Square) -> (Heading, Heading) {
    match (square.x % 2, square.y % 2) {
        (0, 0) => (Heading::Left, Heading::Down),
        (0, _) => (Heading::Down, Heading::Right),
        (_, 1) => (Heading::Right, Heading::Up),
        _ => (Heading::Up, Heading::Left),
    }
}

/// An odd last row or column has no blocks of its own. The way round the rim swerves through it.
fn detour(extent: Extent, square: Square) -> Option<Heading> {
    let (from_right, from_bottom) = (extent.width - 1 - square.x, extent.height - 1 - square.y);
    let (odd_width, odd_height) = (extent.width % 2 == 1, extent.height % 2 == 1);
    match (square.x % 2, square.y % 2) {
        (0, 1) if odd_height && from_bottom == 1 => Some(Heading::Down),
        (0, _) if odd_height && from_bottom == 0 => Some(Heading::Right),
        (1, _) if odd_height && from_bottom == 0 => Some(Heading::Up),
        (1, 1) if odd_width && from_right == 1 => Some(Heading::Right),
        (_, 1) if odd_width && from_right == 0 => Some(Heading::Up),
        (_, 0) if odd_width && from_right == 0 => Some(Heading::Left),
        _ => None,
    }
}

fn groups(blocks: Extent, square: Square) -> [GroupId; 2] {
    let (last_x, last_y) = (blocks.width - 1, blocks.height - 1);
    let (x, y) = (square.x.min(last_x), square.y.min(last_y));
    let number = |x: u16, y: u16| y / 2 * (blocks.width / 2) + x / 2;
    // Blocks take the odd numbers, and corners the even ones after the rim's.
    let corner = if x == 0 || y == 0 || x == last_x || y == last_y {
        GroupId::RIM
    } else {
        GroupId(2 * number(x - 1, y - 1) + 2)
    };
    [GroupId(2 * number(x, y) + 1), corner]
}
