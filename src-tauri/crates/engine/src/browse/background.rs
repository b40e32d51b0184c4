//! Threads for work that must not hold up a click.

use std::num::NonZero;

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

/// Of 99. On Linux it is a niceness of 9, which gets an eighth of a usual thread's time.
const PRIORITY: u8 = 25;

/// A pool of its own, so that a click never waits in line, and one that gives way to the window.
pub fn threads(most: Option<NonZero<u16>>) -> Result<ThreadPool> {
    let cores = std::thread::available_parallelism()?.get();
    let allowed = most.map_or(cores, |most| most.get().into());
    let priority = ThreadPriority::Crossplatform(PRIORITY.try_into().map_err(anyhow::Error::msg)?);
    // Where the system refuses, the work is only less polite.
    let pool = ThreadPoolBuilder::new().start_handler(move |_| _ = priority.set_for_current());
    Ok(pool.num_threads(cores.min(allowed)).build()?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn niceness() -> i32 {
        let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        status.rsplit_once(") ").unwrap().1.split(' ').nth(16).unwrap().parse().unwrap()
    }

    #[test]
    fn only_the_pool_gives_way() {
        let usual = niceness();
        assert!(threads(None).unwrap().install(niceness) >= 9);
        assert_eq!(niceness(), usual);
    }
}
