// The tour's job. Its moves are fixed, but what the agents write is made from what their tools really returned.
import { basename } from 'node:path';

export interface Move {
  text: string;
  calls: { name: string; args: unknown }[];
}

/** What an agent has to go on. */
export interface Seen {
  /** The folder with a copy of each starter agent's persona. */
  sources: string;
  /** The files that its parent task handed over. */
  handed: string[];
  /** The files that it has read, in order and without line numbers. */
  files: { path: string; text: string }[];
  /** What its last command printed. */
  output: string;
}

export interface Stage {
  assignee: string;
  title: string;
  body: string;
  /** Each move is null when what it needs is missing. */
  moves: ((seen: Seen) => Move | null)[];
}

const move = (text: string, name: string, ...each: object[]): Move | null =>
  each.length > 0 ? { text, calls: each.map((args) => ({ name, args })) } : null;

const save = (text: string, path: string, head: string, parts: string[]): Move | null =>
  parts.length > 0 ? move(text, 'write_file', { path, content: `${head}\n\n${parts.join('\n')}\n` }) : null;

const finish = (text: string, file: string, summary: string): Move | null =>
  move(text, 'kanban_complete', { summary, artifacts: [file] });

const readHanded = (text: string, { handed }: Seen, name: string): Move | null =>
  move(text, 'read_file', ...handed.filter((path) => basename(path) === name).map((path) => ({ path })));

const matches = (text: string | undefined, pattern: RegExp): string[][] =>
  Array.from(text?.matchAll(pattern) ?? [], (match) => match.slice(1));

const NOTE = /^## (.+)\n- Role: (.+)\n- First rule: (.+)$/gm;
const ENTRY = /^## (.+)\n\n> (.+)\n\n.*“(.+)”$/gm;

const research: Stage = {
  assignee: 'researcher',
  title: 'Find out what each agent on the team is for',
  body: 'Your workspace holds a copy of the persona of each agent. Note the role and the first rule of each in notes.md, with the file that they came from.',
  moves: [
    () =>
      move(
        'I will start by seeing which sources I have. They should be in my workspace, one file for each agent.',
        'terminal',
        {
          command: 'ls *.persona.md',
        },
      ),
    ({ output }) =>
      move(
        'There is a persona for every agent. I will read them all at once, so that I quote only what I have opened.',
        'read_file',
        ...matches(output, /(\S+\.persona\.md)/g).map(([path]) => ({ path })),
      ),
    ({ files }) =>
      save(
        'Each persona opens with a role and goes on with its rules. I will note both word for word, with the source.',
        'notes.md',
        '# Notes on the team',
        files.flatMap(({ path, text }) =>
          matches(text, /^(.+)\n\n- (.+(?:\n {2}.+)*)/g).map(
            ([role, rule]) =>
              `## ${basename(path, '.persona.md')}\n- Role: ${role}\n- First rule: ${rule?.replaceAll('\n ', '')}\n- Source: ${path}\n`,
          ),
        ),
      ),
    ({ files }) =>
      finish(
        'The notes are saved. Finishing this task hands them to the writer, whose card has been waiting for mine.',
        'notes.md',
        `I read ${files.length} personas. notes.md quotes the role and first rule of each agent, and names its source.`,
      ),
  ],
};

const write: Stage = {
  assignee: 'writer',
  title: 'Write a one-page guide to the team',
  body: "Turn the researcher's notes into guide.md, for someone who has just opened Troupe. Keep the quotes exact.",
  moves: [
    (seen) =>
      readHanded(
        "My brief has the researcher's summary and the path of the notes. I will read the notes themselves before I write.",
        seen,
        'notes.md',
      ),
    ({ files }) =>
      save(
        'A newcomer wants to know whom to ask for what. I will give each agent a short entry, in the words of its own persona.',
        'guide.md',
        '# Meet your team\n\nChat with any of these agents, or put a task on the board and drag it to one.',
        matches(files[0]?.text, NOTE).map(
          ([name, role, rule]) => `## ${name}\n\n> ${role}\n\nThe first rule that it works by: “${rule}”\n`,
        ),
      ),
    ({ files }) =>
      finish(
        'The guide is saved in my workspace. The reviewer is next, and will check it against the sources.',
        'guide.md',
        `guide.md introduces ${matches(files[0]?.text, NOTE).length} agents, each with two quotes from the notes.`,
      ),
  ],
};

function verdicts({ files }: Seen): { name: string; exact: boolean }[] {
  const textOf = (name: string): string => files.findLast(({ path }) => basename(path) === name)?.text ?? '';
  return matches(textOf('guide.md'), ENTRY).map(([name = '', ...quotes]) => ({
    name,
    exact: quotes.every((quote) => textOf(`${name}.persona.md`).replaceAll('\n ', '').includes(quote)),
  }));
}

const review: Stage = {
  assignee: 'reviewer',
  title: 'Check the guide against its sources',
  body: 'Compare each quote in the guide with the persona that it came from, and put your findings in review.md.',
  moves: [
    (seen) =>
      readHanded(
        'A summary is a claim and not evidence, so I will open the guide itself first.',
        seen,
        'guide.md',
      ),
    ({ files, sources }) =>
      move(
        'Every entry quotes a persona twice. I will open the personas and not the notes, in case the notes are wrong.',
        'read_file',
        ...matches(files[0]?.text, ENTRY).map(([name]) => ({ path: `${sources}/${name}.persona.md` })),
      ),
    (seen) =>
      save(
        'I have compared each quote with its source, word for word. I will write down what I found for each agent.',
        'review.md',
        '# Review of guide.md',
        verdicts(seen).map(
          ({ name, exact }) => `- ${name}: ${exact ? 'both quotes are exact' : 'a quote differs'}`,
        ),
      ),
    (seen) => {
      const all = verdicts(seen);
      return finish(
        'That is the whole job: three agents in three processes, and each one left a real file behind.',
        'review.md',
        `${all.filter(({ exact }) => exact).length} of ${all.length} entries quote their source exactly; see review.md. The model was scripted, but the board, workers, tools and files are real.`,
      );
    },
  ],
};

export const stages: Stage[] = [research, write, review];
