"""Live, explained recommendations over any Django model. Start at `recommender.shortcuts`."""
