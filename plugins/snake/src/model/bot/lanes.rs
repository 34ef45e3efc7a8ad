//! A one-way street plan under which a snake cannot trap itself unnoticed.
//!
//! The board is cut into blocks of 2×2 squares, and traffic circles each block anticlockwise. That
//! leaves a square two exits: on round its block, or across into the next. Squares also gather
//! round the corners where four blocks meet, with the whole rim counting as one corner. Crossing
//! enters a new block and keeps the corner; going round keeps the block and enters a new corner.
//!
//! The outline of any tree that spans the blocks is a tour of the whole board. A body is part of
//! such a tour exactly if it closes no loop of blocks and no loop of corners: that is, if it only
//! ever comes back into a block or corner at the place where it last left.

use crate::{Board, Edges, Heading, Square, geometry::Extent};

/// The ways out of a square, which are also the kinds of group that they enter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Into the next block.
    Across,
    /// On round the block, into the next corner.
    Round,
}

impl Way {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Round];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// The group of all squares on the rim.
pub(super) const RIM: usize = 0;

#[derive(Debug, Clone, Copy)]
struct Junction {
    /// The square that [`Way::Round`] leads to.
    round: u16,
    /// The square that [`Way::Across`] leads to, and the other square with the same two exits.
    across: Option<(u16, u16)>,
    /// By [`Way`]: its block and its corner.
    groups: [u16; 2],
}

/// The street plan of one board. Squares are known by index.
#[derive(Debug, Clone)]
pub(super) struct Lanes {
    junctions: Vec<Junction>,
    extent: Extent,
}

impl Lanes {
    /// The extent to lay lanes on, if the snake is alone on open ground that has a tour, and has
    /// the time to take it.
    pub fn extent_for(board: &Board) -> Option<Extent> {
        let rules = board.rules();
        let has_tour = rules.map.is_open() && board.extent().area().is_multiple_of(2);
        (has_tour && rules.snakes == 1 && rules.hunger == 0).then_some(Extent {
            edges: Edges::Walls,
            ..board.extent()
        })
    }

    /// Lays the lanes out, or their mirror image, in which traffic circles clockwise.
    pub fn new(extent: Extent, mirrored: bool) -> Self {
        let flip = |square: Square| match mirrored {
            true => Square::new(extent.width - 1 - square.x, square.y),
            false => square,
        };
        let index = |square| extent.index(flip(square)) as u16;
        let blocks = Extent {
            width: extent.width & !1,
            height: extent.height & !1,
            ..extent
        };
        let junction = |square| {
            let (across, round) = exits(square);
            let next = (extent.neighbor(square, detour(extent, square).unwrap_or(round)))
                .expect("a way round should stay on the board");
            let crossing = blocks
                .neighbor(square, across)
                .filter(|_| blocks.contains(square));
            Junction {
                round: index(next),
                across: crossing
                    .and_then(|to| Some((index(to), index(blocks.neighbor(to, round)?)))),
                groups: groups(blocks, square),
            }
        };
        Self {
            junctions: extent.squares().map(flip).map(junction).collect(),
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

    pub fn exit(&self, square: usize, way: Way) -> Option<usize> {
        let junction = &self.junctions[square];
        match way {
            Way::Across => junction.across.map(|(to, _)| to.into()),
            Way::Round => Some(junction.round.into()),
        }
    }

    pub fn way_between(&self, from: usize, to: usize) -> Option<Way> {
        (Way::BOTH.into_iter()).find(|&way| self.exit(from, way) == Some(to))
    }

    /// The other square with the same two exits, or `None` if there is only one exit.
    pub fn twin(&self, square: usize) -> Option<usize> {
        self.junctions[square].across.map(|(_, twin)| twin.into())
    }

    /// The block or corner that is entered by reaching `square` that `way`.
    pub fn group(&self, square: usize, way: Way) -> usize {
        self.junctions[square].groups[way as usize].into()
    }
}

/// The headings of [`Way::Across`] and [`Way::Round`].
fn exits(square: Square) -> (Heading, Heading) {
    match (square.x % 2, square.y % 2) {
        (0, 0) => (Heading::Left, Heading::Down),
        (0, _) => (Heading::Down, Heading::Right),
        (_, 1) => (Heading::Right, Heading::Up),
        _ => (Heading::Up, Heading::Left),
    }
}

/// An odd last row or column has no blocks of its own. The rim's lane swerves through it.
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

fn groups(blocks: Extent, square: Square) -> [u16; 2] {
    let (last_x, last_y) = (blocks.width - 1, blocks.height - 1);
    let (x, y) = (square.x.min(last_x), square.y.min(last_y));
    let number = |x: u16, y: u16| y / 2 * (blocks.width / 2) + x / 2;
    // Blocks take the odd numbers, and corners the even ones after the rim's.
    let corner = if x == 0 || y == 0 || x == last_x || y == last_y {
        RIM as u16
    } else {
        2 * number(x - 1, y - 1) + 2
    };
    [2 * number(x, y) + 1, corner]
}
