import { Archive, Check, ListFilter, Pause, Play, Plus, Search, Target } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { giveGoal } from '../goals/GiveGoal.tsx';
import { t as goals } from '../goals/strings.ts';
import { perform, useHostQuery } from '../host.ts';
import { ProjectMenu } from '../projects/pickers.tsx';
import { t as projects } from '../projects/strings.ts';
import { Agent, useAgents } from '../team/Agent.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/Input.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { BoardPicker } from './BoardPicker.tsx';
import { newTask } from './form/NewTask.tsx';
import { setFilter, useBoardView, VIEWS } from './store.ts';
import { t } from './strings.ts';

/** Beside an open task there is room only for a button's icon. */
const WHEN_ROOMY = '@max-lg:sr-only';

function PauseButton(): ReactNode {
  const paused = useHostQuery('board.state', {}, ['board.changed']).data?.paused ?? false;
  return (
    <Button
      icon={paused ? Play : Pause}
      title={t(paused ? 'pausedHint' : 'pauseHint')}
      className={paused ? 'bg-attention-soft! text-attention' : undefined}
      onClick={() => void perform('board.pause', { paused: !paused })}
    >
      <span className={WHEN_ROOMY}>{t(paused ? 'resumeTeam' : 'pauseTeam')}</span>
    </Button>
  );
}

function GoalButton(): ReactNode {
  return (
    <Button icon={Target} title={goals('giveHint')} onClick={giveGoal}>
      <span className={WHEN_ROOMY}>{goals('give')}</span>
    </Button>
  );
}

function NewTaskButton(): ReactNode {
  return (
    <Button variant="primary" icon={Plus} onClick={() => newTask()}>
      <span className={WHEN_ROOMY}>{t('newTask')}</span>
    </Button>
  );
}

/** At the right of the board's name. */
const BUTTONS: ComponentType[] = [PauseButton, GoalButton, NewTaskButton];

function AgentFilter(): ReactNode {
  const chosen = useBoardView((view) => view.filter.agent);
  const agents = [undefined, null, ...useAgents()];
  const trigger = (
    <Button variant="ghost" icon={ListFilter} className="max-w-40 shrink!" title={t('filterByAgent')}>
      {chosen === undefined ? <span className={WHEN_ROOMY}>{t('everyAgent')}</span> : <Agent name={chosen} />}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {agents.map((agent, index) => (
        <MenuItem key={index} onSelect={() => setFilter({ agent })}>
          {agent === undefined ? t('everyAgent') : <Agent name={agent} />}
          {agent === chosen && <Check className="ml-auto" />}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function BoardHeader(): ReactNode {
  const { view, archived, filter } = useBoardView();
  return (
    <div className="@container">
      <ScreenHeader title={<BoardPicker />}>
        <div className="ml-auto flex gap-2">
          {BUTTONS.map((Item, index) => (
            <Item key={index} />
          ))}
        </div>
      </ScreenHeader>
      <div className="flex items-center gap-1 px-4 py-2 @max-sm:flex-wrap">
        <Segmented
          aria-label={t('view')}
          className="mr-auto"
          value={view}
          options={VIEWS.map((value) => ({ value, label: t(value) }))}
          onChange={(next) => useBoardView.setState({ view: next })}
        />
        <div className="relative ml-1 w-56 min-w-20 @max-sm:order-1 @max-sm:ml-0 @max-sm:w-full">
          <Search className="absolute top-1.75 left-2 text-dim" />
          <Input
            type="search"
            aria-label={t('search')}
            placeholder={t('search')}
            className="h-7! pl-7!"
            value={filter.text}
            onChange={(event) => setFilter({ text: event.target.value })}
          />
        </div>
        <ProjectMenu
          value={filter.project}
          none={projects('every')}
          label={projects('filter')}
          className={WHEN_ROOMY}
          onChange={(project) => setFilter({ project: project?.name })}
        />
        <AgentFilter />
        <IconButton
          icon={Archive}
          label={t('showArchived')}
          aria-pressed={archived}
          onClick={() => useBoardView.setState({ archived: !archived })}
        />
      </div>
    </div>
  );
}
