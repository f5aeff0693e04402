// The addon's own typings would bring the DOM's globals into every Node file.
declare module '@xterm/addon-serialize/lib/addon-serialize.mjs' {
  export class SerializeAddon {
    activate(terminal: unknown): void;
    serialize(): string;
    dispose(): void;
  }
}
