import { Component, type ReactNode } from 'react';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { useRoute } from '../navigation.ts';
import { ErrorState } from '../ui/States.tsx';

interface State {
  error: Phrase | null;
}

/** Keeps a screen that fails to render from blanking the window. React offers this only to a class. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };
  private stopWatching?: () => void;
  private readonly reset = (): void => this.setState({ error: null });

  static getDerivedStateFromError(error: unknown): State {
    return { error: phraseOf(error) };
  }

  override componentDidMount(): void {
    this.stopWatching = useRoute.subscribe(this.reset);
  }

  override componentWillUnmount(): void {
    this.stopWatching?.();
  }

  override render(): ReactNode {
    return this.state.error ? (
      <ErrorState error={this.state.error} retry={this.reset} />
    ) : (
      this.props.children
    );
  }
}
