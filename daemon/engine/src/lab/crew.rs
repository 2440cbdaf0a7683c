//! Shares work among the lab's workers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::{Lab, Seat};

/// The workers that are not debugged.
pub(crate) struct Crew<'a> {
    seats: &'a mut [Seat],
    deadline: Instant,
}

impl Crew<'_> {
    /// Shares `items` among the workers, in order. Those left at the deadline give `None`.
    pub fn each<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&mut Seat, &I) -> Result<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let (next, deadline) = (AtomicUsize::new(0), self.deadline);
        let serve = |seat: &mut Seat| -> Result<Vec<(usize, T)>> {
            let claimed = std::iter::from_fn(|| Some(next.fetch_add(1, Ordering::Relaxed)));
            let claimed = claimed.take_while(|index| *index < items.len() && Instant::now() < deadline);
            claimed.map(|index| Ok((index, work(seat, &items[index])?))).collect()
        };
        let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
        thread::scope(|scope| {
            let threads: Vec<_> =
                self.seats.iter_mut().take(items.len()).map(|seat| scope.spawn(|| serve(seat))).collect();
            for thread in threads {
                for (index, result) in
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?
                {
                    results[index] = Some(result);
                }
            }
            Ok(results)
        })
    }
}

impl Lab<'_> {
    pub fn crew(&mut self) -> Crew<'_> {
        Crew { seats: &mut self.seats[1..], deadline: self.deadline }
    }

    /// Has the crew do `running` while the lab, which has no workers meanwhile, does `compiling`.
    pub fn side_by_side<R: Send, C>(
        &mut self,
        running: impl FnOnce(&mut Crew<'_>) -> R + Send,
        compiling: impl FnOnce(&mut Self) -> C,
    ) -> (R, C) {
        let seats = std::mem::take(&mut self.seats);
        let mut crew = Crew { seats: &mut seats[1..], deadline: self.deadline };
        let results = thread::scope(|scope| {
            let ran = scope.spawn(|| running(&mut crew));
            let compiled = compiling(self);
            (ran.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), compiled)
        });
        self.seats = seats;
        results
    }
}
