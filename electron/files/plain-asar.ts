/**
 * Electron's `fs` shows any `.asar` file as a folder, and looks for one in every path. Troupe has none of its own, and
 * a person's is a file like any other. It counts for one thread.
 */
export const takeAsarForFile = (): void => void Object.assign(process, { noAsar: true });
