//! The other player's address, and who gets which side.

use std::{
    cmp::Ordering,
    io,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    str::FromStr,
};

use crate::game::Side;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Peer(pub SocketAddr);

impl Peer {
    /// The side of the player who listens on `port`. The lower port plays green, or else the lower
    /// address, so the two agree without a word.
    pub fn side_for(self, port: u16) -> io::Result<Side> {
        // This sends nothing. It finds the address from which this machine reaches the peer.
        let probe = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        probe
            .connect(self.0)
            .map_err(|error| io::Error::other(format!("cannot reach {}: {error}", self.0)))?;
        match (port, probe.local_addr()?.ip()).cmp(&(self.0.port(), self.0.ip())) {
            Ordering::Less => Ok(Side::Green),
            Ordering::Greater => Ok(Side::Blue),
            Ordering::Equal => Err(io::Error::other("`--peer` is this very player")),
        }
    }
}

impl FromStr for Peer {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Self> {
        // The socket of GGRS speaks only IPv4.
        let address = text.to_socket_addrs()?.find(SocketAddr::is_ipv4);
        let missing = || io::Error::other("it has no IPv4 address");
        address.map(Self).ok_or_else(missing)
    }
}
