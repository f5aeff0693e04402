export type InboxKind = 'question' | 'failure' | 'review';

/** Something that waits for the person. */
export interface InboxItem {
  id: string;
  kind: InboxKind;
  task: string | null;
  profile: string | null;
  session: string | null;
  message: string;
  /** Answers that the agent suggests; any other is welcome too. */
  choices: string[];
  createdAt: number;
}
