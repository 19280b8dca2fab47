"""The library: `Memory`, and the declaration of each verb that the front ends are made from."""
