//! Makes a good connection slow and lossy, to try the game on one machine.

use std::{
    collections::VecDeque,
    net::SocketAddr,
    time::{Duration, Instant},
};

use bevy_ggrs::ggrs::{Message, NonBlockingSocket, UdpNonBlockingSocket};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// What happens to the packets that arrive.
#[derive(Debug, Clone, Copy)]
pub struct BadLine {
    pub delay: Duration,
    pub loss_percent: u8,
}

impl BadLine {
    pub fn wrap(self, socket: UdpNonBlockingSocket, seed: u64) -> BadSocket {
        BadSocket {
            line: self,
            socket,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            held: VecDeque::new(),
        }
    }
}

pub struct BadSocket {
    line: BadLine,
    socket: UdpNonBlockingSocket,
    rng: Xoshiro256PlusPlus,
    /// Each with the moment at which it is due.
    held: VecDeque<(Instant, (SocketAddr, Message))>,
}

impl NonBlockingSocket<SocketAddr> for BadSocket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        self.socket.send_to(message, address);
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let now = Instant::now();
        for packet in self.socket.receive_all_messages() {
            if !self.rng.random_ratio(self.line.loss_percent.into(), 100) {
                self.held.push_back((now + self.line.delay, packet));
            }
        }
        let due = self.held.partition_point(|&(due, _)| due <= now);
        self.held.drain(..due).map(|(_, packet)| packet).collect()
    }
}
