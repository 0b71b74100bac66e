/** What the binding uses of Emscripten's output. */
export interface Core {
  /** The exported C functions. */
  [name: `_${string}`]: (...values: (number | bigint | boolean)[]) => number;
  HEAPU8: Uint8Array<ArrayBuffer>;
  UTF8ToString(address: number): string;
  FS: {
    chdir(path: string): void;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array<ArrayBuffer>;
    rmdir(path: string): void;
    stat(path: string): { mode: number };
    unlink(path: string): void;
    writeFile(path: string, contents: Uint8Array): void;
  };
}

export default function createCore(): Promise<Core>;
