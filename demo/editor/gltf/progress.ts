export type OnProgress = (done: number) => void;

/**
 * Counts work towards `total`, and reports it as the part of the whole between `from` and `to`. Each
 * report is a message to the page, so there is at most one for a hundredth.
 */
export function progressCounter(
  onProgress: OnProgress,
  total: number,
  [from, to]: readonly [number, number] = [0, 1],
): (work: number) => void {
  let done = 0;
  let reported = from;
  return (work) => {
    done += work;
    const now = Math.min(from + ((to - from) * done) / total, to);
    if (!(now - reported >= 0.01)) return;
    reported = now;
    onProgress(now);
  };
}
