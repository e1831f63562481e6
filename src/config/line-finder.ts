/** Turns offsets into line numbers, by binary search. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = [...text.matchAll(/\n|\r(?!\n)/g)].map((match) => match.index);
  return (offset) => {
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
