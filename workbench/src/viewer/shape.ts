import type { Cells } from "./cells";

/**
 * The elements in a row, or nothing for a plain list. A buffer does not know its shape, so this
 * tries the sizes whose product is its length, and takes the one in which the group's cells lie closest.
 */
export function rowLength(cells: Cells, sizes: number[]): number | undefined {
  const { in_row: declared, bytes, element_bytes: elementBytes } = cells.array;
  if (declared > 0) return declared;
  const count = Math.floor(bytes / elementBytes);
  const factors = [...new Set(sizes)].filter((size) => size > 1 && size < count);
  const heights = new Set(
    factors.flatMap((size) => [size, ...factors.map((other) => size * other)]),
  );
  // A pixel may be three or four elements.
  const lengths = [1, 3, 4]
    .map((channels) =>
      factors.map((size) => size * channels).filter((length) => heights.has(count / length)),
    )
    .find((found) => found.length > 0);
  const elements = [...cells.touches.keys()].map((cell) => Math.floor(cell / cells.perElement));
  const spread = (length: number) => {
    const rows = new Set(elements.map((each) => Math.floor(each / length))).size;
    const columns = new Set(elements.map((each) => each % length)).size;
    // Of two patches that are as large, the squarer one is the tile.
    return rows * columns + Math.max(rows, columns) / (rows + columns);
  };
  // Of two that do alike, the later size is the columns, as in "rows, cols".
  return lengths
    ?.map((length) => ({ length, spread: spread(length) }))
    .reduce((best, each) => (each.spread <= best.spread ? each : best)).length;
}
