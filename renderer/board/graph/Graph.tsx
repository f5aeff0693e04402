import { onDemand } from '../../app/on-demand.tsx';
import { Loading } from '../../ui/States.tsx';

/** Tasks and what they wait for, laid out from left to right. It fills a flex column. */
export const Graph = onDemand(async () => (await import('./Canvas.tsx')).Canvas, Loading);
