// The few parts of JupyterLab's public interface that the extension uses.

export interface Signal<Value> {
  connect(listener: (sender: unknown, value: Value) => void): void;
}

export interface App {
  restored: Promise<void>;
  commands: {
    execute(name: string, options: object): Promise<unknown>;
    addCommand(name: string, options: { execute(): unknown }): void;
    hasCommand(name: string): boolean;
  };
  serviceManager: { contents: Contents; serverSettings: { baseUrl: string; token: string } };
  shell: {
    restored: Promise<{ fresh?: boolean }>;
    currentWidget: object | null;
    currentChanged: Signal<unknown>;
    collapseLeft(): void;
  };
}

export interface Contents {
  get(path: string, options: object): Promise<Version & { content: NotebookFile }>;
  getDownloadUrl(path: string): Promise<string>;
  save(path: string, file: object): Promise<unknown>;
}

export interface NotebookFile {
  cells: { source: string | string[]; outputs?: { data?: Bundle }[] }[];
  metadata: { seabattle_edition?: string };
}

/** What tells one saved state of a file from another. */
export interface Version {
  path: string;
  last_modified: string;
  hash?: string | null;
}

export interface Context {
  path: string;
  isDisposed: boolean;
  ready: Promise<void>;
  /** The file as this tab last read or wrote it. */
  contentsModel: (Version & { writable: boolean }) | null;
  model: {
    dirty: boolean;
    contentChanged: Signal<void>;
    getMetadata(key: string): unknown;
    toJSON(): object;
  };
  save(): Promise<void>;
}

export interface NotebookPanel {
  isDisposed: boolean;
  isVisible: boolean;
  revealed: Promise<void>;
  context: Context;
  sessionContext: SessionContext;
  content: {
    widgets: readonly Cell[];
    scrollToItem(index: number, align: "start"): Promise<void>;
  };
}

export interface SessionContext {
  ready: Promise<void>;
  session: { kernel: Kernel | null } | null;
  iopubMessage: Signal<{
    content: { data?: Bundle; execution_state?: string };
    parent_header: { msg_type?: string; session?: string };
  }>;
  kernelChanged: Signal<unknown>;
  restartKernel(): Promise<void>;
}

export interface Kernel {
  info: Promise<unknown>;
  clientId: string;
  status: string;
  interrupt(): Promise<void>;
  requestCommInfo(content: object): Promise<{ content: { comms?: Record<string, unknown> } }>;
}

export interface Cell {
  model: { type: string; sharedModel: { getSource(): string } };
}

export interface CodeCell extends Cell {
  outputArea: { node: HTMLElement };
  model: Cell["model"] & { trusted: boolean; outputs: { length: number; get(index: number): Output } };
}

export interface CodeCellClass {
  execute(cell: CodeCell, session: SessionContext): Promise<{ content: { status: string } } | undefined>;
}

export type Bundle = Record<string, unknown>;

export interface Output {
  data: Bundle;
  setData(options: { data: Bundle }): void;
}

export function isNotebook(widget: object | null): widget is NotebookPanel {
  const panel = widget as Partial<NotebookPanel> | null;
  return Boolean(panel?.sessionContext && panel.context && panel.content?.scrollToItem);
}

export function codeCells(panel: NotebookPanel): CodeCell[] {
  return panel.content.widgets.filter((cell): cell is CodeCell => cell.model.type === "code");
}
