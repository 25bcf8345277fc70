"""The network as PyTorch modules. Only the large encoder and training import this package."""
