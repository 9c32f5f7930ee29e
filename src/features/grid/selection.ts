import type { Block } from '../../core/inspect/sheet';

export const HEADER_ROW = -1;

export interface Spot {
  row: number;
  column: number;
}

/** The cells between where a selection began and where the cursor is. */
export interface Selection {
  anchor: Spot;
  cursor: Spot;
}

export interface Extent {
  rows: number;
  columns: number;
}

export function within({ row, column }: Spot, { rows, columns }: Extent): Spot {
  return { row: Math.max(HEADER_ROW, Math.min(row, rows - 1)), column: Math.max(0, Math.min(column, columns - 1)) };
}

/** It starts at `HEADER_ROW` when it takes in the column names. */
export function selectedBlock({ anchor, cursor }: Selection): Block {
  return {
    top: Math.min(anchor.row, cursor.row),
    bottom: Math.max(anchor.row, cursor.row) + 1,
    left: Math.min(anchor.column, cursor.column),
    right: Math.max(anchor.column, cursor.column) + 1,
  };
}

/** Where a key moves the cursor, as in a spreadsheet. `far` is Ctrl or Cmd. */
export function moved({ row, column }: Spot, key: string, far: boolean, pageRows: number): Spot | undefined {
  const moves: Record<string, Spot> = {
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowDown: { row: far ? Infinity : row + 1, column },
    ArrowLeft: { row, column: far ? 0 : column - 1 },
    ArrowRight: { row, column: far ? Infinity : column + 1 },
    PageUp: { row: Math.max(0, row - pageRows), column },
    PageDown: { row: row + pageRows, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return moves[key];
}
