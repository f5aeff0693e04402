import { type ComponentType, type ReactNode, useEffect } from 'react';
import { create } from 'zustand';

/**
 * A component whose code is left out of the launch, and loaded when it is first shown. React's `lazy` would
 * hold its fallback for 300 ms, where reading the file takes a tenth of that.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile: ComponentType<NoInfer<Props>> = () => null,
): ComponentType<Props> {
  const useCode = create<{ Component?: ComponentType<Props>; failure?: unknown }>(() => ({}));
  let loading: Promise<void> | undefined;
  const fetchCode = (): Promise<void> =>
    load().then(
      (Component) => useCode.setState({ Component }),
      (failure: unknown) => useCode.setState({ failure }),
    );
  return function OnDemand(props): ReactNode {
    const { Component, failure } = useCode();
    useEffect(() => void (loading ??= fetchCode()), []);
    if (failure) throw failure;
    return Component ? <Component {...props} /> : <Meanwhile {...props} />;
  };
}
