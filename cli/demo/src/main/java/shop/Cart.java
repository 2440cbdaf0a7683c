package shop;

import java.util.ArrayList;
import java.util.List;

/** A shopping cart. Prices are in cents. */
public class Cart {
  private static final int SHIPPING = 495;
  private static final int FREE_SHIPPING_FROM = 5000;

  private final List<Integer> prices = new ArrayList<>();

  public void add(int price) {
    prices.add(price);
  }

  public int total() {
    int sum = 0;
    for (int price : prices) {
      sum += price;
    }
    return sum >= FREE_SHIPPING_FROM ? sum : sum + SHIPPING;
  }
}
